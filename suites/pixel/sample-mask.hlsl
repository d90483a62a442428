uint Kept(float4 window) { return window.x < 1.0 ? 0xB : 0x6; }

#if FORM_EXT
[[vk::ext_builtin_input(/* SampleMask */ 20)]] static const uint Covered[1];
[[vk::ext_builtin_output(/* SampleMask */ 20)]] static uint Leaving[1];

float main(float4 window : SV_Position) : SV_Target {
  Leaving[0] = Kept(window);
  return Covered[0];
}
#else
float main(float4 window : SV_Position, uint covered : SV_Coverage, out uint leaving : SV_Coverage) : SV_Target {
  leaving = Kept(window);
  return covered;
}
#endif
