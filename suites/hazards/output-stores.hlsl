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

void main(float4 window : SV_Position) { Choose(uint(window.x)); }
