RWStructuredBuffer<float4> data : register(u0);
struct Body { float3 at; float3 speed; };
Body Advance(Body body, float3x3 turn) { body.speed = mul(turn, body.speed); body.at += body.speed * SALT; return body; }
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  Body body = { data[i].xyz, data[i + 4].xyz };
  for (int step = 0; step < 4; ++step) body = Advance(body, float3x3(data[8].xyz, data[9].xyz, data[10].xyz));
  data[i] = float4(body.at, length(body.speed));
}

RWStructuredBuffer<float> data : register(u0);
groupshared float partial[32];
[numthreads(32, 1, 1)] void main(uint i : SV_GroupIndex) {
  partial[i] = data[i] + SALT;
  for (uint reach = 16; reach > 0; reach >>= 1) {
    GroupMemoryBarrierWithGroupSync();
    if (i < reach) partial[i] += partial[i + reach];
  }
  if (i == 0) data[32] = partial[0];
}

RWStructuredBuffer<uint> data : register(u0);
void Order(inout uint low, inout uint high) { if (low <= high) return; uint was = low; low = high; high = was; }
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  uint keys[6];
  for (uint k = 0; k < 6; ++k) keys[k] = data[i * 6 + k] ^ SALT;
  for (uint end = 5; end > 0; --end)
    for (uint at = 0; at < end; ++at) Order(keys[at], keys[at + 1]);
  data[i * 6] = keys[data[32] % 6];
}

RWStructuredBuffer<uint> data : register(u0);
uint Mix(uint x) { x ^= x >> 16; x *= 0x7feb352du; return x ^ x >> 15; }
uint Search(uint x) {
  for (uint tries = 0; tries < 8; ++tries) {
    x = Mix(x + SALT);
    switch (x & 7) { case 0: return x; case 1: continue; case 2: x += tries; break; default: x = ~x; break; }
  }
  return 0;
}
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { data[i] = Search(data[i]) + Search(i); }
