#include "../_shared/shapes.hlsli"

#if SHADER_VERTEX
float4 main(uint corner : SV_VertexID, uint instance : SV_InstanceID,
            out nointerpolation uint digit : DIGIT) : SV_Position {
  digit = instance + 1;
  return Cover(corner);
}

#else
RasterizerOrderedStructuredBuffer<uint> seen : register(u0);

uint main(nointerpolation uint digit : DIGIT) : SV_Target {
  seen[0] = 10 * seen[0] + digit;
  return digit;
}
#endif
