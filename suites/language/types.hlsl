#include "_operands.hlsli"

struct Seen {
  int4 arithmetic;
  uint2 shifts;
  float4 corner;
  int4 swizzled;
  int2 product;
  int4 bits;
  int3 methods;
  int4 overloads;
  int3 templates;
  int4 flattened;
};
RWStructuredBuffer<Seen> seen;

struct Packed { int low : 3; int high : 5; uint flag : 1; };

struct Base {
  int value;
  void Add(int step = 2) { value += step; }
};
struct Derived : Base {
  int extra;
  int Total() { Add(); return value + extra; }
  Derived operator+(Derived other) { Derived sum = {value + other.value, extra + other.extra}; return sum; }
};

int Which(int x) { return 1; }
int Which(uint x) { return 2; }
int Which(float x) { return 3; }
int Which(float3 x) { return 4; }

template <int n> struct Factorial { static const int value = n * Factorial<n - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };
template <typename T> int Width(T x) { return 1; }
template <typename T, int n> int Width(vector<T, n> x) { return n; }

namespace outer { enum class Colour : uint { Red = 3, Green }; }

[numthreads(1, 1, 1)]
void main() {
  Seen s;
  int truncated = N(7);
  truncated *= 0.5;
  s.arithmetic = int4(-N(7) / N(2), -N(7) % N(3), truncated, -N(1) < uint(N(1)));
  s.shifts = uint2(N(1) << (N(1) + 32), 0x80000000u >> N(4));

  float3x3 m = {N(1), 2, 3, 4, 5, 6, 7, 8, 9};
  s.corner = (float4)(float2x2)m;
  int2x3 n = int2x3(1, 2, 3, 4, 5, N(6));
  n._m00_m12 = n._23_11;
  int4 v = 0;
  v.wzx[N(1)] = 9;
  v.xy = n[N(1)].zx;
  s.swizzled = v;
  s.product = mul(n, int3(1, 10, 100));

  Packed p = (Packed)0;
  p.low = N(5);
  p.high = -N(3);
  p.high += 1;
  p.flag = N(3);
  s.bits = int4(p.low, p.high, p.flag, sizeof(Packed));

  Derived pair[2] = {N(1), 10, 2, 20};
  s.methods = int3(pair[N(1)].Total(), pair[1].value, (pair[0] + pair[1]).extra);

  s.overloads = int4(Which(1), Which(1u + N(1)), Which(1.0), Which(int3(N(1), 2, 3)));
  s.templates = int3(Factorial<4>::value, Width(v.xyz) + 10 * Width(N(1)), (int)outer::Colour::Green);
  int nested[2][2] = {v.xyz, N(7)};
  s.flattened = (int4)nested;
  seen[0] = s;
}
