[[vk::ext_builtin_input(/* SamplePosition */ 19)]] static const float2 SamplePosition;
float2 main() : SV_Target { return SamplePosition; }
