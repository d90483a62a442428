// Lane numbers differ between devices, so each field is a value's difference from what it must be.
#if SHADER_PROBED
#include "bits.hlsli"

struct Errors {
  uint size, size_bits, lane_bit, lane_rank;
#if FORM_EXT // HLSL has no intrinsics for the masks
  uint4 eq, ge, gt, le, lt;
#endif
};
RWStructuredBuffer<Errors> seen : register(u0);

struct Sizes { uint least; uint most; };
[[vk::push_constant]] Sizes allowed;

#if FORM_EXT
[[vk::ext_builtin_input(/* SubgroupSize */ 36)]] static const uint Size;
[[vk::ext_builtin_input(/* SubgroupLocalInvocationId */ 41)]] static const uint Lane;
[[vk::ext_builtin_input(/* SubgroupEqMask */ 4416)]] static const uint4 EqMask;
[[vk::ext_builtin_input(/* SubgroupGeMask */ 4417)]] static const uint4 GeMask;
[[vk::ext_builtin_input(/* SubgroupGtMask */ 4418)]] static const uint4 GtMask;
[[vk::ext_builtin_input(/* SubgroupLeMask */ 4419)]] static const uint4 LeMask;
[[vk::ext_builtin_input(/* SubgroupLtMask */ 4420)]] static const uint4 LtMask;
#endif

void Probe(uint slot) {
#if FORM_EXT
  uint size = Size, lane = Lane;
#else
  uint size = WaveGetLaneCount(), lane = WaveGetLaneIndex();
#endif
  uint4 whole = LowBits(size), below = LowBits(lane), through = LowBits(lane + 1);
  uint4 active = WaveActiveBallot(true);
  Errors errors;
  errors.size = size - clamp(size, allowed.least, allowed.most);
  errors.size_bits = countbits(size) - 1;
  errors.lane_bit = CountBits(active & whole & (through ^ below)) - 1;
  errors.lane_rank = CountBits(active & below) - WavePrefixCountBits(true);
#if FORM_EXT
  errors.eq = EqMask ^ (through & ~below);
  errors.ge = GeMask ^ (whole & ~below);
  errors.gt = GtMask ^ (whole & ~through);
  errors.le = LeMask ^ through;
  errors.lt = LtMask ^ below;
#endif
  seen[slot] = errors;
}
#endif

#include "../_shared/probe.hlsli"
