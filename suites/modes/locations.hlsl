#include "../_shared/shapes.hlsli"

#if BY_LOCATION
#define FIRST [[vk::location(2)]] nointerpolation uint first : FIRST_VALUE
#define SECOND [[vk::location(1)]] nointerpolation uint second : SECOND_VALUE
#elif BY_COMPONENT
#define FIRST [[vk::location(1), vk::component(3)]] nointerpolation uint first : FIRST_VALUE
#define SECOND [[vk::location(1), vk::component(1)]] nointerpolation uint second : SECOND_VALUE
#else
#define FIRST nointerpolation uint first : FIRST_VALUE
#define SECOND nointerpolation uint second : SECOND_VALUE
#endif

#if SHADER_VERTEX
struct Vertex { FIRST; SECOND; float4 position : SV_Position; };

#if BY_PACKING // packing would also move the attributes
Vertex main(uint corner : SV_VertexID) {
  uint a = 3, b = 5;
#else
Vertex main([[vk::location(1)]] uint b : B, [[vk::location(0)]] uint a : A,
            uint corner : SV_VertexID) {
#endif
  Vertex vertex = { 10 + a, 20 + b, Cover(corner) };
  return vertex;
}

#elif BY_PACKING
uint2 main(FIRST, SECOND) : SV_Target { return uint2(first, second); }

#else
uint2 main(SECOND, FIRST) : SV_Target { return uint2(first, second); }
#endif
