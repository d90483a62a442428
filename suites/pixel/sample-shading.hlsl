#if BY_DECLARATION
float main(uint covered : SV_Coverage, uint unused : SV_SampleIndex) : SV_Target { return covered; }
#else
float main(uint covered : SV_Coverage) : SV_Target { return covered; }
#endif
