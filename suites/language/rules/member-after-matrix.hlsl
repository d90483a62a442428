#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

cbuffer constants {
  row_major float2x3 rows; float after_rows;
  row_major float2x2 several[2]; float2 after_several;
};

[numthreads(1, 1, 1)]
void main() {
  float2x3 whole = rows;
  seen[0] = whole[N(1)][2];
  seen[1] = after_rows;
  seen[2] = several[N(1)][1][0];
  seen[3] = after_several.y;
}
