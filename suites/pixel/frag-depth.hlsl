#if FORM_EXT
[[vk::ext_builtin_output(/* FragDepth */ 22)]] static float depth;
#endif

uint main(
#if FORM_SEMANTIC
    out float depth : SV_Depth,
#elif FORM_GREATER_EQUAL
    out float depth : SV_DepthGreaterEqual,
#elif FORM_LESS_EQUAL
    out float depth : SV_DepthLessEqual,
#endif
    centroid float4 window : SV_Position) : SV_Target {
#if FORM_EXT
  vk::ext_execution_mode(/* DepthReplacing */ 12);
#endif
  depth = 0.25 + 0.125 * floor(window.x);
  return 1;
}
