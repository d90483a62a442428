#if FORM_EXT
[[vk::ext_builtin_input(/* FullyCoveredEXT */ 5264)]] static const bool FullyCovered;
uint main() : SV_Target { return FullyCovered ? 1 : 0; }
#else
uint main(uint inner : SV_InnerCoverage) : SV_Target { return inner & 1; }
#endif
