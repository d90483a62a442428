//! Wave operations whose results a golden can state, on subgroups of any size.

/// A wave operation, in an expression whose result does not depend on how invocations are put into
/// subgroups. The first lane's result is that of joining `each` of every lane's value `own`.
pub(super) struct Wave {
    pub hlsl: &'static str,
    pub glsl: &'static str,
    /// The element of [`TOTALS`](super::program::TOTALS) whose operation joins.
    pub total: usize,
    pub each: fn(u32) -> u32,
}

/// The greatest `own` of these, so that no prefix sum overflows.
pub(super) const MOST_IN_A_WAVE: u32 = 1023;

#[rustfmt::skip]
pub(super) const WAVES: [Wave; 12] = {
    const fn wave(total: usize, each: fn(u32) -> u32, hlsl: &'static str, glsl: &'static str) -> Wave {
        Wave { hlsl, glsl, total, each }
    }
    let [sum, or, and, min, max] = [0, 2, 3, 4, 5];
    [
        wave(sum, |own| own,
            "WaveActiveMax(WavePrefixSum(own) + own)",
            "subgroupMax(subgroupExclusiveAdd(own) + own)"),
        wave(sum, |own| own & 1,
            "WaveActiveCountBits((own & 1u) != 0u)",
            "subgroupBallotBitCount(subgroupBallot((own & 1u) != 0u))"),
        wave(sum, |own| own & 1,
            "WaveActiveMax(WavePrefixCountBits((own & 1u) != 0u) + (own & 1u))",
            "subgroupMax(subgroupBallotExclusiveBitCount(subgroupBallot((own & 1u) != 0u)) + (own & 1u))"),
        wave(sum, |own| own & 1,
            "WaveActiveSum((WaveActiveBallot((own & 1u) != 0u)[WaveGetLaneIndex() / 32u] >> (WaveGetLaneIndex() % 32u)) & 1u)",
            "subgroupAdd((subgroupBallot((own & 1u) != 0u)[gl_SubgroupInvocationID / 32u] >> (gl_SubgroupInvocationID % 32u)) & 1u)"),
        wave(sum, |own| own,
            "WaveActiveSum(WaveReadLaneAt(own, WaveGetLaneIndex()))",
            "subgroupAdd(subgroupShuffle(own, gl_SubgroupInvocationID))"),
        // Every lane must get the first lane's value.
        wave(sum, |own| own,
            "WaveActiveSum(own) + (WaveActiveBitOr(WaveReadLaneFirst(own)) ^ own)",
            "subgroupAdd(own) + (subgroupOr(subgroupBroadcastFirst(own)) ^ own)"),
        wave(sum, |own| own,
            "WaveActiveSum(own) + (WaveActiveBitOr(WaveReadLaneAt(own, WaveActiveMin(WaveGetLaneIndex()))) ^ own)",
            "subgroupAdd(own) + (subgroupOr(subgroupShuffle(own, subgroupMin(gl_SubgroupInvocationID))) ^ own)"),
        wave(sum, |own| own,
            "WaveActiveSum(own) + uint(WaveActiveAllEqual(own) != (WaveActiveMin(own) == WaveActiveMax(own)))",
            "subgroupAdd(own) + uint(subgroupAllEqual(own) != (subgroupMin(own) == subgroupMax(own)))"),
        wave(or, |own| own & 1,
            "uint(WaveActiveAnyTrue((own & 1u) != 0u))",
            "uint(subgroupAny((own & 1u) != 0u))"),
        wave(and, |own| own & 1,
            "uint(WaveActiveAllTrue((own & 1u) != 0u))",
            "uint(subgroupAll((own & 1u) != 0u))"),
        wave(min, |own| own,
            "uint(WaveActiveMin(int(own) - 8) + 8)",
            "uint(subgroupMin(int(own) - 8) + 8)"),
        wave(max, |own| own,
            "uint(WaveActiveMax(int(own) - 8) + 8)",
            "uint(subgroupMax(int(own) - 8) + 8)"),
    ]
};
