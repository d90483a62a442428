#if FORM_STATIC || FORM_ALL_AT_ONCE
[[vk::ext_builtin_output(22)]] static float Depth;
#elif FORM_EXTERN
[[vk::ext_builtin_output(22)]] extern float Depth;
#elif FORM_THREAD_LOCAL
[[vk::ext_builtin_output(22)]] extern thread_local float Depth;
#elif FORM_CONSTANT_EXPRESSION
enum class BuiltIn : uint { FragDepth = 22 };
[[vk::ext_builtin_output((uint)BuiltIn::FragDepth)]] static float Depth;
#endif

#if FORM_FUNCTION || FORM_ALL_AT_ONCE
[[vk::ext_builtin_output(22)]] void SetDepth(float value);
#endif

void main(
#if FORM_SEMANTIC
    out float Depth : SV_Depth,
#endif
    float4 window : SV_Position) {
#if FORM_STATIC || FORM_CONSTANT_EXPRESSION
  vk::ext_execution_mode(/* DepthReplacing */ 12);
#endif
#if FORM_FUNCTION
  SetDepth(0.125 * window.x + 0.25);
#elif FORM_ALL_AT_ONCE
  Depth = 0.0;
  SetDepth(0.125 * window.x);
  Depth += 0.25;
#else
  Depth = 0.125 * window.x + 0.25;
#endif
}
