//--- arithmetic on each shape and width: -T cs_6_6 -enable-16bit-types
template <typename T> T Real(T x) {
  T a, b;
  sincos(x, a, b);
  x = abs(ceil(clamp(floor(fmod(frac(x), a)), a, b))) + ldexp(lerp(mad(x, a, b), max(x, a), min(x, b)), modf(x, a));
  x = rcp(round(saturate(sign(smoothstep(a, b, step(trunc(x), a))))));
  x = acos(asin(atan(atan2(cos(cosh(degrees(exp(exp2(x))))), log(log10(log2(pow(radians(x), a))))))));
  return select(or(and(isfinite(x), isinf(x)), isnan(x)), rsqrt(sin(sinh(sqrt(tan(tanh(x)))))), isnormal(x) + all(x) + any(x));
}
template <typename T> T Whole(T x) {
  return T(countbits(x) + firstbithigh(x) + firstbitlow(x)) + reversebits(abs(clamp(mad(x, x, x), min(x, 1), max(x, 2))));
}
RWStructuredBuffer<float4x4> m;
[numthreads(1, 1, 1)] void main() {
  float4x4 x = m[0];
  float4 v = x[0];
  float exponent;
  x = Real(x) + Real(v.x) + Real(half3(v.xyz)).x + Real((float1x2)v.xy)[0].y + frexp(v.y, exponent) + exponent;
  x += Whole(int2(v.xy)).x + Whole(uint16_t(v.x)) + Whole(int64_t3(v.xyz)).z + Whole(uint2x2(v))._22;
  v.xyz = cross(v.xyz, faceforward(normalize(v.xyz), reflect(v.yzw, v.xyz), refract(v.xyz, v.yzw, v.w)));
  v += determinant(x) + distance(v, v) + dot(v, v) + dot(int2(v.xy), 1) + dst(v, v) + length(v) + lit(v.x, v.y, v.z);
  v += mul(transpose(x), v) + mul(mul(v, x), mul(x, x)) + mul(transpose(int4x4(x)), int4(v)) + mul(2, v);
  uint2 low, high;
  asuint(fma(double2(v.xy), 2.0L, 3.0L), low, high);
  uint4 u = asuint(v) + asint(asfloat(low.x)) + asuint16(asfloat16(asint16(half(v.x)))) + asdouble(low, high).x;
  u += AddUint64(u, u) + f32tof16(f16tof32(u)) + D3DCOLORtoUBYTE4(v) + dot2add(v.xy, v.zw, 1) + msad4(u.x, u.xy, u);
  u += dot4add_i8packed(u.x, u.y, 0) + dot4add_u8packed(u.x, u.y, 0) + pack_u8(u) + pack_s8(u) + pack_clamp_u8(u) + pack_clamp_s8(u);
  m[1] = x + dot(u + unpack_u8u32(u.x) + unpack_s8s32(u.y) + unpack_u8u16(u.z) + unpack_s8s16(u.w), 1);
}
//--- waves, barriers and atomics: -T cs_6_6 -fspv-target-env=vulkan1.1
groupshared int shared_count;
RWStructuredBuffer<uint64_t> wide;
RWTexture2D<uint> image;
RWByteAddressBuffer bytes;
void Raise(inout int count) { InterlockedMax(count, 1); }
[numthreads(8, 8, 1)] void main(uint i : SV_GroupIndex) {
  uint n = WaveGetLaneCount() + WaveGetLaneIndex() + GetGroupWaveCount() + GetGroupWaveIndex() + WaveIsFirstLane() + ddx(float(i));
  n += WaveActiveAnyTrue(i) + WaveActiveAllTrue(i) + WaveActiveAllEqual(uint2(i, n)).y + WaveActiveBallot(i).x;
  n += WaveActiveCountBits(i) + WavePrefixCountBits(i) + WaveReadLaneFirst(i) + WaveReadLaneAt(float2x2(i, n, i, n), 1)._11;
  n += WaveActiveSum(i) + WaveActiveProduct(i) + WavePrefixSum(i) + WavePrefixProduct(i) + WaveActiveMin(i) + WaveActiveMax(1.5 * i);
  n += WaveActiveBitAnd(i) + WaveActiveBitOr(i) + WaveActiveBitXor(i) + QuadAny(i) + QuadAll(i);
  uint4 peers = WaveMatch(i / 2);
  n += WaveMultiPrefixSum(i, peers) + WaveMultiPrefixProduct(i, peers) + WaveMultiPrefixCountBits(i, peers);
  n += WaveMultiPrefixBitAnd(i, peers) + WaveMultiPrefixBitOr(i, peers) + WaveMultiPrefixBitXor(i, peers);
  n += QuadReadAcrossX(i) + QuadReadAcrossY(i) + QuadReadAcrossDiagonal(i) + QuadReadLaneAt(i, n & 3);
  GroupMemoryBarrier(); GroupMemoryBarrierWithGroupSync(); DeviceMemoryBarrier(); DeviceMemoryBarrierWithGroupSync();
  AllMemoryBarrier(); AllMemoryBarrierWithGroupSync(); Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC);
  Raise(shared_count);
  InterlockedAdd(wide[0], n); InterlockedAnd(image[uint2(i, 0)], n); InterlockedOr(shared_count, n, n); InterlockedXor(wide[1], n);
  InterlockedMin(shared_count, -1); InterlockedExchange(shared_count, 1, n);
  InterlockedCompareExchange(shared_count, 1, 2, n); InterlockedCompareStore(wide[0], 1, 2);
  float old;
  bytes.InterlockedAdd(0, n); bytes.InterlockedAnd(0, n); bytes.InterlockedOr(0, n); bytes.InterlockedXor(0, n, n);
  bytes.InterlockedMin(0, n); bytes.InterlockedMax(0, n); bytes.InterlockedExchange(0, n, n);
  bytes.InterlockedCompareExchange(0, 1, 2, n); bytes.InterlockedCompareStore(0, 1, n);
  bytes.InterlockedExchangeFloat(0, 1, old); bytes.InterlockedCompareExchangeFloatBitwise(0, 1, 2, old);
  bytes.InterlockedCompareStoreFloatBitwise(0, 1, old);
  bytes.Store2(0, bytes.Load2(8)); bytes.Store3(0, bytes.Load3(8)); bytes.Store4(0, bytes.Load4(8));
}
//--- signed atomics on bytes: -T cs_6_0
// not portable
RWByteAddressBuffer bytes;
[numthreads(1, 1, 1)] void main() { int old; bytes.InterlockedMin(0, -1); bytes.InterlockedMax(4, -1, old); }
//--- pixels: -T ps_6_6
struct In { float2 uv : UV; nointerpolation float3 corner : CORNER; };
float2 Again(In copy) { return EvaluateAttributeCentroid(copy.uv.yx) + GetAttributeAtVertex(copy.corner, 2).zx; }
float2 main(In i) : SV_Target {
  clip(i.uv);
  float2 d = ddx(i.uv) + ddy(i.uv) + fwidth(i.uv) + ddx_coarse(i.uv) + ddy_coarse(i.uv) + ddx_fine(i.uv) + ddy_fine(i.uv);
  return d + IsHelperLane() + Again(i) + EvaluateAttributeAtSample(i.uv, 1) + EvaluateAttributeSnapped(i.uv, int2(-8, 7)) + i.corner.x;
}
//--- textures and buffers: -T ps_6_8
Texture1DArray<float> line_array;
Texture2D flat, many[], grid[2][3];
Texture3D<int2> volume;
TextureCubeArray cubes;
Texture2DMS<float4> samples;
Texture2DMSArray<float4, 4> sample_array;
vk::SampledTexture2D<float4> combined;
Buffer<uint> texels;
[[vk::image_format("rgba8")]] RWTexture2D<unorm float4> target;
RWBuffer<float2> pairs;
[[vk::input_attachment_index(0)]] SubpassInput<float4> previous;
[[vk::input_attachment_index(1)]] SubpassInputMS<float4> previous_samples;
SamplerState s;
SamplerComparisonState c;
RWStructuredBuffer<float> counted[2];
AppendStructuredBuffer<float> appended;
ConsumeStructuredBuffer<float> consumed;
ByteAddressBuffer bytes;
tbuffer Table { float entry; }
float4 Pick(Texture2D from[], uint index) { return from[NonUniformResourceIndex(index)].Sample(s, 0); }
float4 main(float4 p : P, int2 o : O) : SV_Target {
  uint status, w, h, d, n;
  float4 sum = flat.Sample(s, p.xy, 1, 2, status) + flat.SampleBias(s, p.xy, 1) + cubes.SampleLevel(s, p, 1) + Pick(many, o.x);
  sum += line_array.SampleGrad(s, p.xy, p.z, p.w) + flat.SampleCmp(c, p.xy, 1) + flat.SampleCmpBias(c, p.xy, 1, 1) + grid[o.x][o.y][o];
  sum += flat.SampleCmpLevelZero(c, p.xy, 1) + flat.SampleCmpLevel(c, p.xy, 1, 2) + cubes.SampleCmpGrad(c, p, 1, p.xyz, p.xyz);
  sum += flat.CalculateLevelOfDetail(s, p.xy) + combined.CalculateLevelOfDetailUnclamped(p.xy) + combined.Load(0);
  sum += flat.Gather(s, p.xy, o) + flat.GatherRed(s, p.xy, o, o, 0, 1) + cubes.GatherGreen(s, p) + combined.GatherBlue(p.xy);
  sum += flat.GatherAlpha(s, p.xy) + flat.GatherCmp(c, p.xy, 1) + flat.GatherCmpRed(c, p.xy, 1, o, o, o, o);
  [unroll] for (int i = -1; i <= 1; ++i) sum += flat.Sample(s, p.xy, int2(i, -i));
  sum += volume.mips[1][o.xyx].y + samples.sample[1][o] + samples.GetSamplePosition(o.x).x + texels[o.x] + pairs.Load(1).y;
  sum += previous.SubpassLoad() + previous_samples.SubpassLoad(1) + CheckAccessFullyMapped(status) + entry;
  texels.GetDimensions(w); target.GetDimensions(w, h); volume.GetDimensions(1, w, h, d, n); flat.GetDimensions(1, w, h, n);
  samples.GetDimensions(w, h, n); sample_array.GetDimensions(w, h, d, n); cubes.GetDimensions(w, h, d); counted[0].GetDimensions(n, d);
  bytes.GetDimensions(h);
  target[o].yw += w + h + d + n;
  pairs[0] = sum.xy;
  appended.Append(consumed.Consume() + counted[o.x].IncrementCounter() + counted[1].DecrementCounter() + counted[0].Load(1));
  return sum;
}
//--- rasteriser-ordered views: -T ps_6_0
// not portable
RasterizerOrderedTexture2D<uint> layers;
void main(float4 at : SV_Position) { layers[at.xy] += 1; DebugBreak(); }
