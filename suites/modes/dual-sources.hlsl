struct Sources {
  [[vk::location(0), vk::index(1)]] float4 second : SV_Target1;
  [[vk::location(0), vk::index(0)]] float4 first : SV_Target0;
};

Sources main() {
  Sources sources = { float4(0.5, 0.25, 0.125, 0.0), float4(1.0, 2.0, 3.0, 4.0) };
  return sources;
}
