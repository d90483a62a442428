#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

template <int n> struct Factorial { static const int value = n * Factorial<n - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };
int Width(int x) { return 1; }
template <typename T, int n> int Width(vector<T, n> x) { return n; }

namespace outer { enum class Colour : uint { Red = 3, Green }; }

[numthreads(1, 1, 1)]
void main() {
  seen[0] = Factorial<4>::value;
  seen[1] = Width(int3(N(1), 2, 3));
  seen[2] = Width(N(1));
  seen[3] = (int)outer::Colour::Green;
}
