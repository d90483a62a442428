RWStructuredBuffer<uint4> seen : register(u0);

[[vk::ext_builtin_input(/* LocalInvocationIndex */ 29)]] static const uint Index;
static const uint Tripled = 3 * Index;
static const uint Primes[4] = { 2, 3, 5, 7 };

uint SumUpToIndex() {
  uint sum = 0;
  for (uint term = 1; term <= Index; ++term)
    sum += term;
  return sum;
}

uint Branch() {
  if (Index == 0)
    return 50;
  return 60 + Index;
}

[numthreads(4, 1, 1)]
void main() { seen[Index] = uint4(Tripled, Primes[Index], SumUpToIndex(), Branch()); }
