RWStructuredBuffer<float2> seen : register(u0);

#if GROUP_QUADS
[numthreads(4, 2, 1)]
#else
[numthreads(8, 1, 1)]
#endif
void main(uint index : SV_GroupIndex) {
  float square = float(index * index);
  seen[index] = float2(ddx_fine(square), ddy_fine(square));
}
