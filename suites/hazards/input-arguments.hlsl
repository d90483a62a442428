float Whole(float4 value) {
  value.x += 10.0;
  return value.x + value.z;
}

float Part(float2 value) { return 100.0 * value.x + value.y; }

float Nested(float value) { return Part(value.xx); }

uint FirstWord(uint words[1]) {
  words[0] += 4;
  return words[0];
}

#if FORM_EXT
[[vk::ext_builtin_input(/* FragCoord */ 15)]] static const float4 window;
[[vk::ext_builtin_input(/* SampleMask */ 20)]] static const uint covered[1];

float4 main() : SV_Target {
#else
float4 main(float4 window : SV_Position, uint coverage : SV_Coverage) : SV_Target {
  uint covered[1] = { coverage };
#endif
  float whole = Whole(window);
  uint word = FirstWord(covered);
  return float4(whole, Part(window.wx), Nested(window[uint(window.x)]), 10 * word + covered[0]);
}
