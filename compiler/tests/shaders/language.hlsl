//--- declarations and statements: -T ps_6_0
typedef row_major float2x3 Turn;
using Pair = vector<int, 2>;
template <typename T, int n = 2> struct Stack {
  T items[n];
  static const int size = n;
  template <typename U> U Top() { return U(items[n - 1]); }
  T operator[](int at) { return items[at]; }
};
template <typename T> struct Stack<T, 1> { T only; };
template <typename T> using Single = Stack<T, 1>;
namespace shapes {
enum Kind { Round, Square = Round + 2 };
struct Shape { Kind kind : 2; uint sides : 6; static int made; float Area(); };
int Shape::made = 1;
float Shape::Area() { return sides * made; }
}
using namespace shapes;
cbuffer Settings : register(b1) { Turn turn; int2x3 steps; bool2 flags; float1x3 row; Shape shapes_in[2]; }
float loose[3];
struct Scene { float time; };
ConstantBuffer<Scene> Scene;
_Pragma("dxc diagnostic push")
static const float2 table[] = {1, 2, {3, 4}};
static float computed = sin(loose[1] + Scene.time);
float Three(out float first)[3] { first = 1; return loose; }
[noinline] void Bump(inout float2 v, uniform int by = 1) { v += by; }

float4 main(float4 at : SV_Position, nointerpolation Pair p : P, bool front : SV_IsFrontFace) : SV_Target {
  Stack<float> stack = {at.xy};
  Single<Pair> single = {p};
  auto sum = stack.Top<int>() + stack[1] + single.only.y + Stack<int>::size + computed;
  float first;
  sum += Three(first)[p.x] + table[p.y].x + shapes_in[p.x].Area() + row[0][p.y] + steps[p.x][p.y];
  Bump(at.zx);
  for (int i = 0, j = 4; i < j && flags.x; i++, j--) {
    if (int left = j - i - 2) continue;
    while (sum > 9) { sum /= 2; if (sum < i) discard; }
  }
  switch (Kind(p.x)) { case Round: return 1.xxxx; case Square: { int n = 2; sum += n; } }
  return float4(mul(at.xy, turn), front ? sum : sizeof(Shape)) + first;
}
//--- discard in a loop's step, outer members and argument-dependent lookup: -T ps_6_0
namespace boxes {
template <typename T> struct Box { T held; T Get(); };
template <typename U> U Box<U>::Get() { U copy = held; return copy; }
float Open(Box<float> box) { return box.Get(); }
}
bool Survives(float x) { clip(x); return x < 4; }
float main(float x : X) : SV_Target {
  for (int i = 0; i < 3; clip(x), i++) x += 1;
  do x += 1; while (Survives(x));
  boxes::Box<float> box = {x};
  boxes::Box<int> other = {x};
  return Open(box) + other.Get();
}
//--- HLSL 2018: -T ps_6_0 -HV 2018
struct A { float2 v; };
struct B { float x, y; };
float2 main(A a : A) : SV_Target {
  B b = a;
  for (int i = 0; i < 2; ++i) b.x += i;
  return (a.v > 0 && a.v < i) ? b.x : a.v;
}
//--- narrow and wide types: -T cs_6_6 -HV 202x -enable-16bit-types -fvk-use-scalar-layout
struct Mixed { half2x2 m; int16_t3 v; min16uint u; double d; uint64_t w; };
RWStructuredBuffer<Mixed> items;
RWByteAddressBuffer bytes;
[[vk::constant_id(3)]] const int64_t scale = 1ll << 40;
[[vk::push_constant]] struct { half bias; } pushed;
[numthreads(1, 1, 1)] void main() {
  Mixed m = bytes.Load<Mixed>(8);
  switch (m.w) { case 0x100000000: m.v = -m.v % int16_t(3); }
  m.m = m.m * pushed.bias + 1.0h;
  m.w += scale * m.u + m.d;
  items[0] = m;
  bytes.Store(0, items[1]);
}
//--- buffer device addresses: -T cs_6_6 -enable-16bit-types
// not portable
typedef struct Node Node;
struct Tagged { half tag; };
struct Node : Tagged { bool flag; float2x3 turn; uint count; vk::BufferPointer<Node> next; void Visit() { InterlockedAdd(count, 1); } };
[[vk::push_constant]] struct { vk::BufferPointer<Node> first; uint64_t out_address; } pushed;
[numthreads(1, 1, 1)] void main() {
  for (vk::BufferPointer<Node> at = pushed.first; at && __has_feature(hlsl_vk_buffer_pointer); at = at.Get().next) {
    at.Get().Visit();
    at.Get().turn[1].y = vk::static_pointer_cast<Tagged>(at).Get().tag + vk::RawBufferLoad<double>((uint64_t)at + 64, 8);
    vk::RawBufferStore(pushed.out_address, at.Get());
  }
}
//--- inline SPIR-V: -T ps_6_0 -fspv-target-env=vulkan1.2
// not portable
using Byte [[vk::ext_capability(39)]] =
    vk::SpirvType<21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >, vk::Literal<vk::integral_constant<bool, false> > >;
[[vk::ext_instruction(113)]] Byte Narrow(uint x);
[[vk::ext_instruction(113)]] uint Widen(Byte x);
[[vk::ext_instruction(61)]] float Read([[vk::ext_reference]] float from, [[vk::ext_literal]] uint how);
[[vk::ext_instruction(76, "GLSL.std.450")]] float Centroid([[vk::ext_reference]] float input);
[[vk::ext_storage_class(1), vk::ext_decorate(30, 5)]] static float attribute;
[[vk::spvexecutionmode(9), vk::ext_capability(52)]]
float main([[vk::ext_decorate(14)]] float x : X) : SV_Target {
  vk::ext_execution_mode(/* DepthUnchanged */ 16);
  printf("%f\n", x);
  return Read(x, 1) + Widen(Narrow(x)) + Centroid(attribute) + uint(vk::ReadClock(vk::SubgroupScope));
}
