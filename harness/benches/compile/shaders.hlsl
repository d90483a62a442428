RWStructuredBuffer<uint> seen : register(u0);
[numthreads(4, 1, 1)] void main(uint3 id : SV_DispatchThreadID) { seen[id.x] = id.x * 3 + 1; }

struct Particle { float3 at; float age; float3 speed; };
RWStructuredBuffer<Particle> particles : register(u0);
cbuffer Frame : register(b1) { float4x4 turn; float step_time; };
[numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  Particle p = particles[id.x];
  p.speed = normalize(mul(turn, float4(p.speed, 0)).xyz) * length(p.speed);
  p.at += p.speed * step_time;
  p.age = saturate(p.age + step_time);
  particles[id.x] = p;
}

groupshared float partial[64];
StructuredBuffer<float> values : register(t0);
RWStructuredBuffer<float> sums : register(u1);
[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex, uint3 group : SV_GroupID) {
  partial[i] = values[group.x * 64 + i];
  for (uint reach = 32; reach > 0; reach >>= 1) {
    GroupMemoryBarrierWithGroupSync();
    if (i < reach) partial[i] += partial[i + reach];
  }
  if (i == 0) sums[group.x] = partial[0];
}

Texture2D<float4> source : register(t0);
RWTexture2D<float4> blurred : register(u1);
float Weight(int2 offset) { return exp(-0.5 * dot(float2(offset), float2(offset))); }
[numthreads(8, 8, 1)] void main(uint3 id : SV_DispatchThreadID) {
  float4 sum = 0;
  for (int y = -2; y <= 2; ++y)
    for (int x = -2; x <= 2; ++x) sum += source[int2(id.xy) + int2(x, y)] * Weight(int2(x, y));
  blurred[id.xy] = sum / max(sum.a, 1e-6);
}

RWByteAddressBuffer counts : register(u0);
uint Hash(uint x) { x ^= x >> 16; x *= 0x7feb352du; return x ^ x >> 15; }
[numthreads(32, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  uint before;
  counts.InterlockedAdd(4 * (Hash(id.x) & 255), 1u, before);
  switch (before) { case 0: counts.Store(1024, id.x); break; default: break; }
}
