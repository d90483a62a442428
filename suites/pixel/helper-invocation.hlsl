float4 Shown(bool isHelper) {
  float state = isHelper ? 1.0 : 0.0;
  return float4(state, abs(ddx_fine(state)), abs(ddy_fine(state)), 0.0);
}

#if FORM_EXT
[[vk::ext_builtin_input(/* HelperInvocation */ 23)]] static const bool HelperInvocation;
float4 main() : SV_Target { return Shown(HelperInvocation); }
#elif FORM_ATTRIBUTE
float4 main([[vk::builtin("HelperInvocation")]] bool isHelper : HELPER) : SV_Target { return Shown(isHelper); }
#else
float4 main() : SV_Target { return Shown(IsHelperLane()); }
#endif
