StructuredBuffer<uint> numbers : register(t0);
RWStructuredBuffer<uint> squares : register(u1);

[numthreads(2, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
  squares[thread.x] = numbers[thread.x] * numbers[thread.x];
}
