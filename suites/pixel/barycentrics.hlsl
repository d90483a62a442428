#if FORM_EXT
[[vk::ext_builtin_input(/* BaryCoordKHR */ 5286)]] static const float3 corrected;
[[vk::ext_builtin_input(/* BaryCoordNoPerspKHR */ 5287)]] static const float3 onScreen;
#endif

void main(
#if FORM_SEMANTIC
    float3 corrected : SV_Barycentrics0, noperspective float3 onScreen : SV_Barycentrics1,
#endif
    out float4 first : SV_Target0, out float4 second : SV_Target1) {
  first = float4(corrected, 0.0);
  second = float4(onScreen, 0.0);
}
