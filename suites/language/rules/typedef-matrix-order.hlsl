#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

#pragma pack_matrix(row_major)
typedef float2x2 ByRows;
#pragma pack_matrix(column_major)
struct Both { ByRows rows; float2x2 columns; };
StructuredBuffer<Both> both;

[numthreads(1, 1, 1)]
void main() {
  seen[0] = both[N(0)].rows[0][1];
  seen[1] = both[N(0)].columns[0][1];
}
