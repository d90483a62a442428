float2 main(float4 window : SV_Position) : SV_Target {
  float product = window.x * window.y;
  return float2(ddx_fine(product), ddy_fine(product));
}
