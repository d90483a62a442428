[[vk::ext_builtin_output(/* FragDepth */ 22)]] static float Depth;

#if HAZARD_LAST_STORE
void Choose(uint column) {
  Depth = 0.875;
  Depth = 0.125;
  if (column == 0)
    return;
  if (column == 1) {
    Depth = 0.25;
    return;
  }
  for (uint step = 2; step <= column; ++step)
    Depth = 0.125 * (step + 1);
}
#elif HAZARD_REFERENCE
// These instructions get the variables themselves, so the plain stores and loads around them keep their order.
[[vk::ext_builtin_input(/* FragCoord */ 15)]] static const float4 FragCoord;
[[vk::ext_instruction(/* OpLoad */ 61)]] float Load([[vk::ext_reference]] float from);
[[vk::ext_instruction(/* OpStore */ 62)]] void Store([[vk::ext_reference]] float to, float value);

void Choose(uint column) {
  Depth = 0.03125;
  Store(Depth, Load(Depth) + 0.125 * Load(FragCoord.x));
  Depth = Depth + 0.03125;
}
#else
void Deepen() { Depth += 0.125; }

void Choose(uint column) {
  Depth = 0.0;
  float before = Depth;
  for (uint step = 0; step <= column; ++step)
    Deepen();
  Depth = Depth - before;
}
#endif

#if HAZARD_REFERENCE
void main() {
  float4 window = FragCoord;
#else
void main(float4 window : SV_Position) {
#endif
  vk::ext_execution_mode(/* DepthReplacing */ 12);
  Choose(uint(window.x));
}
