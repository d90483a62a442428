#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

[numthreads(1, 1, 1)]
void main() {
  int4 lanes = int4(-200, -1, N(5), 300);
  seen[0] = pack_u8(uint4(lanes));
  seen[1] = pack_s8(lanes);
  seen[2] = pack_clamp_u8(lanes);
  seen[3] = pack_clamp_s8(lanes);
  int4 unpacked = unpack_s8s32(int8_t4_packed(0x7f05ff80 * N(1)));
  for (int i = 0; i < 4; ++i)
    seen[4 + i] = unpacked[i];
  seen[8] = dot4add_i8packed(0xff02u * N(1), 0x0304u, 10);
  seen[9] = dot4add_u8packed(0xff02u * N(1), 0x0304u, 10u);
}
