//--- several syntax errors: -T ps_6_0
float f(float x) {
  float y = x +;
  y = 2
  return y;
}
struct S { int a b; };
//--- several type errors, without cascades: -T ps_6_0
struct S { int a; };
Unknown broken;
float4 main(S s) : SV_Target {
  float3 v = {1, 2};
  v.x = broken.member;
  s.b = 1;
  float4 w = float2(1, 2);
  if (w) return s;
}
//--- the preprocessor: -T ps_6_0
#include "absent.h"
//--- an unclosed conditional: -T ps_6_0
#ifdef X
//--- overloads: -T ps_6_0
void f(int a, float b);
void f(float a, int b);
void main() { f(1, 1); f("x"); dot(1); }
//--- assignments: -T cs_6_0
StructuredBuffer<int> b;
cbuffer C { int c; }
void main(const int k : K) { int2 v; b[0] = 1; c = 1; k++; v.xx = 1; v[2] = 1; }
//--- vectors in short-circuit operators: -T ps_6_0
void main(float2 v : V) { v && v; v ? 1 : 0; }
//--- jumps: -T ps_6_0
int f() {}
void main() { continue; switch (1) { case 1: case 1: return 2; } }
//--- recursion: -T ps_6_0
int f(int x) { return x ? f(x - 1) : 0; }
void main() { f(1); }
//--- a resource chosen at run time: -T ps_6_0
Texture2D a, b;
float4 main(bool which : W) : SV_Target { return (which ? a : b)[int2(0, 0)]; }
//--- an offset that is not constant: -T ps_6_0
Texture2D t;
SamplerState s;
float4 main(int2 offset : O) : SV_Target { return t.Sample(s, 0, offset); }
//--- the wrong stage for an intrinsic: -T vs_6_0
float4 main(float x : X) : SV_Position { clip(x); return ddx(x); }
//--- reading a mesh shader's output: -T ms_6_5 -fspv-target-env=vulkan1.2
struct V { float4 at : SV_Position; };
[outputtopology("point")] [numthreads(1, 1, 1)] void main(out vertices V v[1]) { v[0].at.x += 1; }
//--- interpolating what is no input: -T ps_6_0
float main(float x : X) : SV_Target { return EvaluateAttributeCentroid(x * 2); }
//--- a target that is too old: -T ps_6_0
float main(float x : X) : SV_Target { return WaveActiveSum(x); }
//--- an extension that is not allowed: -T ps_6_0 -fspv-extension=KHR
uint main() : SV_StencilRef { return 1; }
//--- overlapping members: -T ps_6_0
cbuffer C { float4 a : packoffset(c0); float b : packoffset(c0.z); }
float main() : SV_Target { return b; }
//--- what is not implemented says so: -T cs_6_6
[[vk::shader_record_nv]] ConstantBuffer<RayDesc> record;
[shader("node")] void node() {}
void main() { RWTexture2DMS t; }
//--- IR of a later version: --from-ir
hlslc_ir 3
//--- IR that is not well typed: --from-ir
hlslc_ir 1
spirv 1.0
function f0 "main"() void {
  v0 f32 = add(f32(1.0), u32(1))
}
entry vertex "main" f0()
