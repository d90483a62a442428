#if FORM_EXT
[[vk::ext_builtin_output(/* FragStencilRefEXT */ 5014)]] static uint FragStencilRef;
void main(float4 window : SV_Position) {
  vk::ext_execution_mode(/* StencilRefReplacingEXT */ 5027);
  FragStencilRef = 40 + 3 * uint(window.x);
}
#else
uint main(float4 window : SV_Position) : SV_StencilRef { return 40 + 3 * uint(window.x); }
#endif
