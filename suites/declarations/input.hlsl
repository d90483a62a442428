RWStructuredBuffer<uint3> seen : register(u0);

#if FORM_STATIC
[[vk::ext_builtin_input(28)]] static const uint3 Id;
#elif FORM_EXTERN
[[vk::ext_builtin_input(28)]] extern const uint3 Id;
#elif FORM_THREAD_LOCAL
[[vk::ext_builtin_input(28)]] extern thread_local const uint3 Id;
#elif FORM_FUNCTION
[[vk::ext_builtin_input(28)]] uint3 GetId();
#define Id GetId()
#elif FORM_CONSTANT_EXPRESSION
enum BuiltIn { WorkgroupId = 26 };
static const uint Distance = 2;
[[vk::ext_builtin_input(WorkgroupId + Distance)]] static const uint3 Id;
#elif FORM_SEMANTIC
#define Id parameter
#elif FORM_ALL_AT_ONCE
[[vk::ext_builtin_input(28)]] static const uint3 Variable;
[[vk::ext_builtin_input(28)]] uint3 Function();
#define Id uint3(Variable.x, Function().y, parameter.z)
#endif

[numthreads(3, 2, 1)]
void main(
#if FORM_SEMANTIC || FORM_ALL_AT_ONCE
    uint3 parameter : SV_DispatchThreadID,
#endif
    uint index : SV_GroupIndex, uint3 group : SV_GroupID) {
  seen[6 * group.z + index] = Id;
}
