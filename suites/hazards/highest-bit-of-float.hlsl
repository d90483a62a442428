StructuredBuffer<float> given;
RWStructuredBuffer<int> seen;

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
  seen[index] = firstbithigh(int(given[index]));
}
