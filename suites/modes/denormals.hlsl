StructuredBuffer<float> factors : register(t0);
RWStructuredBuffer<uint> seen : register(u1);

[numthreads(1, 1, 1)]
void main() { seen[0] = asuint(factors[0] * factors[1]) & 0x7fffffff; }
