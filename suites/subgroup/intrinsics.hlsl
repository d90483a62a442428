// Each field is a result's difference from what the ballot implies.
#if SHADER_PROBED
#include "bits.hlsli"

struct Errors { uint count, sum, prefix_sum, lowest, highest, first, elected, read, parity, votes; };
RWStructuredBuffer<Errors> seen : register(u0);

void Probe(uint slot) {
  uint lane = WaveGetLaneIndex();
  uint4 active = WaveActiveBallot(true);
  uint count = CountBits(active), rank = CountBits(active & LowBits(lane)), lowest = WaveActiveMin(lane);
  Errors errors;
  errors.count = WaveActiveCountBits(rank % 2 == 0) - (count + 1) / 2;
  errors.sum = WaveActiveSum(rank + 1) - count * (count + 1) / 2;
  errors.prefix_sum = WavePrefixSum(3u) - 3 * rank;
  errors.lowest = CountBits(active & LowBits(lowest + 1)) - 1;
  errors.highest = WaveActiveMax(rank) - (count - 1);
  errors.first = WaveReadLaneFirst(lane) - lowest;
  errors.elected = uint(WaveIsFirstLane() != (rank == 0));
  errors.read = WaveReadLaneAt(rank + 7, lowest) - 7;
  errors.parity = WaveActiveBitXor(1u) - count % 2;
  errors.votes = uint(!WaveActiveAnyTrue(rank == 0)) + uint(WaveActiveAllTrue(rank == 0) != (count == 1)) +
                 uint(WaveActiveAllEqual(rank) != (count == 1));
  seen[slot] = errors;
}
#endif

#include "../_shared/probe.hlsli"
