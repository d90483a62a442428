#if FORM_EXT
[[vk::ext_builtin_input(/* SampleId */ 18)]] static const uint SampleId;
float2 main(uint covered : SV_Coverage) : SV_Target { return float2(SampleId, covered); }
#else
float2 main(uint id : SV_SampleIndex, uint covered : SV_Coverage) : SV_Target { return float2(id, covered); }
#endif
