// A device may shade smaller fragments than the map asks for, so their size is recorded as its
// difference from the step of the position.
[[vk::ext_capability(/* FragmentDensityEXT */ 5291)]]
[[vk::ext_extension("SPV_EXT_fragment_invocation_density")]]
[[vk::ext_builtin_input(/* FragSizeEXT */ 5292)]] static const int2 Size;
[[vk::ext_builtin_input(/* FragInvocationCountEXT */ 5293)]] static const int Invocations;

float4 main(float4 window : SV_Position) : SV_Target {
  float2 step = float2(ddx_fine(window.x), ddy_fine(window.y));
  return float4(float2(Size) - step, float(Invocations), 0.0);
}
