//--- no storage class: -T cs_6_0
[[vk::ext_builtin_input(24)]] const uint3 groups;
//--- an input that is not const: -T cs_6_0
[[vk::ext_builtin_input(24)]] static uint3 groups;
//--- a const output: -T vs_6_0
[[vk::ext_builtin_output(0)]] extern const float4 position;
//--- an initialiser: -T vs_6_0
[[vk::ext_builtin_output(0)]] static float4 position = 1;
//--- a local, a parameter and a field: -T cs_6_0
void f([[vk::ext_builtin_input(24)]] uint3 groups) {}
void g() { [[vk::ext_builtin_input(24)]] static const uint3 groups; }
struct S { [[vk::ext_builtin_input(24)]] uint3 groups; };
//--- a function with a body: -T cs_6_0
[[vk::ext_builtin_input(24)]] uint3 groups() { return 1; }
//--- functions with the wrong signature: -T vs_6_0
[[vk::ext_builtin_input(42)]] uint vertex(int which);
[[vk::ext_builtin_output(0)]] float4 place(float4 at);
//--- no argument: -T cs_6_0
[[vk::ext_builtin_input]] static const uint3 groups;
//--- arguments that are not integer constants: -T cs_6_0
static uint number = 24;
[[vk::ext_builtin_input(number)]] static const uint3 a;
[[vk::ext_builtin_input(24.0)]] static const uint3 b;
[[vk::ext_builtin_input("NumWorkgroups")]] static const uint3 c;
//--- both attributes: -T ps_6_0
[[vk::ext_builtin_input(20), vk::ext_builtin_output(20)]] static int mask[1];
//--- writes to an input: -T cs_6_0
[[vk::ext_builtin_input(24)]] static const uint3 groups;
void Set(out uint x) { x = 1; }
void main() { groups.x++; Set(groups.y); }
//--- a method that writes to read-only memory: -T ps_6_0
struct S { float x; void Bump() { x += 1; } };
ConstantBuffer<S> s;
void main() { s.Bump(); }
//--- the wrong type: -T cs_6_0
[[vk::ext_builtin_input(24)]] static const float3 groups;
[[vk::ext_builtin_output(0)]] static float3 position;
//--- the wrong direction: -T cs_6_0
[[vk::ext_builtin_output(24)]] static uint3 groups;
[[vk::ext_builtin_input(22)]] static const float depth;
//--- the wrong stage, for each entry point: -T lib_6_3
[[vk::ext_builtin_input(24)]] static const uint3 groups;
float Count() { return groups.x; }
[shader("vertex")] float4 vs() : SV_Position { return Count(); }
[shader("pixel")] float4 ps() : SV_Target { return Count(); }
//--- an array in a stage with one vertex: -T vs_6_0
[[vk::ext_builtin_output(0)]] static float4 positions[3];
void main() { positions[0] = 1; }
//--- declarations that disagree: -T cs_6_0
[[vk::ext_builtin_input(24)]] static const uint3 a;
[[vk::ext_builtin_input(24)]] int3 b();
[[vk::ext_builtin_input(9000)]] static const uint c;
[[vk::ext_builtin_output(9000)]] static uint d;
//--- forms that DXC and clang lack: -T cs_6_0 --static-builtins-only
[[vk::ext_builtin_input(24)]] extern const uint3 a;
[[vk::ext_builtin_input(24)]] uint3 b();
//--- semantics out of place: -T ps_6_0
void main(uint3 id : SV_DispatchThreadID, out float3 depth : SV_Depth, float unnamed, linear int n : N) {}
//--- locations: -T vs_6_0
void main([[vk::location(1)]] float2x2 a : A, [[vk::location(2)]] float b : B,
          [[vk::location(0)]] out float c : C, out float d : D) {}
//--- no portable spelling: -T cs_6_0 --emit hlsl
[[vk::ext_builtin_input(24)]] static const uint3 groups;
RWStructuredBuffer<uint3> seen;
[numthreads(1, 1, 1)] void main() { seen[0] = groups; }
