[[vk::ext_builtin_input(/* HelperInvocation */ 23)]] static const bool HelperInvocation;

float State() { return HelperInvocation ? 1.0 : 0.0; }

void DropRightColumn(float x) {
  if (x > 1.0)
    discard;
}

float4 main(float4 window : SV_Position) : SV_Target {
  float before = State();
  DropRightColumn(window.x);
  float after = State();
  return float4(before, after, ddx_fine(before), ddx_fine(after));
}
