struct Item { int id; float3 at; };
struct Pushed { uint offset; };

cbuffer Settings : register(b0) {
  float bias;
  float2x3 turn;
  uint steps[2];
};
StructuredBuffer<Item> items : register(t1);
Buffer<float4> colors : register(t2);
RWStructuredBuffer<Item> copied : register(u3);
RWBuffer<float> sums : register(u4);
StructuredBuffer<uint> pair[2] : register(t5);
[[vk::push_constant]] Pushed pushed;
[[vk::constant_id(0)]] const uint Scale = 1;

[numthreads(1, 1, 1)]
void main() {
  copied[0] = items[1];
  copied[1] = items[0];
  sums[0] = bias + turn[0][2] + 10.0 * turn[1][0];
  sums[1] = Scale * steps[1] + pushed.offset;
  sums[2] = colors[0].g - colors[0].b;
  sums[3] = pair[0][0] + pair[1][1];
}
