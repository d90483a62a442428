#if defined(FOLDED)
static int numbers[16] = {NUMBERS};
#define N(k) numbers[k]
#elif defined(CONSTANT)
static const int numbers[16] = {NUMBERS};
#define N(k) numbers[k]
#else
StructuredBuffer<int> numbers;
#define N(k) numbers[k]
#endif

// With 16-bit types, DXC still ranks the min-precision types apart from them, and hlslc does not.
#if __HLSL_ENABLE_16_BIT
typedef int16_t i16, mi16;
typedef uint16_t u16, mu16;
typedef half mf16;
#else
typedef int i16;
typedef uint u16;
typedef min16int mi16;
typedef min16uint mu16;
typedef min16float mf16;
#endif

int Tag(bool x) { return 1; }
int Tag(int x) { return 2; }
int Tag(uint x) { return 3; }
int Tag(int64_t x) { return 4; }
int Tag(uint64_t x) { return 5; }
int Tag(half x) { return 6; }
int Tag(float x) { return 7; }
int Tag(double x) { return 8; }
int Tag(mi16 x) { return 9; }
int Tag(mu16 x) { return 10; }
#if !__HLSL_ENABLE_16_BIT
int Tag(min16float x) { return 11; }
#endif

struct Inner {
  int n;
  int2 pair;
  Inner Turned() { Inner turned = {pair.y, n, pair.x}; return turned; }
};
#if __HLSL_VERSION >= 2021
struct Bits { int low : 5; uint high : 9; };
#else
struct Bits { int low; uint high; };
#endif
struct State { int row[3]; Inner inner; int2x2 grid; Bits bits; };
static int g;

State Start() {
  State s = {N(1), 2, N(3), 4, N(5), 6, N(7), 8, 9, N(8), 0, 0};
  g = N(2);
  return s;
}
void Swap(inout int x, inout int y) { x ^= y; y ^= x; x ^= y; }
void Bump(inout Inner inner, int by) { if (by & 2) return; inner.pair += by; inner.n++; }
int Pick(int x, int y) { if (x > y) return x - y; if (x == y) return 7; return y; }
int Search(State s, int wanted) {
  [unroll] for (int i = 0; i < 3; ++i) if (s.row[i] >= wanted) return i;
  return -1;
}
int Fold(State s, int a, int b, int3 v) {
  return a + 3 * b + dot(v, int3(5, 7, 11)) + 13 * s.row[0] + 17 * s.row[1] + 19 * s.row[2] +
         23 * s.inner.n + dot(s.inner.pair, int2(29, 31)) + 37 * s.grid._12 + 41 * s.grid._21 +
         43 * s.bits.low + 47 * s.bits.high + 53 * g;
}

RWStructuredBuffer<int> seen;
