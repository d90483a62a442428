#if FORM_EXT
[[vk::ext_builtin_input(/* FragCoord */ 15)]] static const float4 FragCoord;
float4 main() : SV_Target { return FragCoord; }
#else
float4 main(float4 window : SV_Position) : SV_Target { return window; }
#endif
