#include "../_shared/shapes.hlsli"

#if SHADER_VERTEX
float4 main(uint corner : SV_VertexID, out float label : LABEL) : SV_Position {
  label = float(10u << corner);
  return Cover(corner);
}

#else
float4 main(nointerpolation float label : LABEL) : SV_Target {
  return float4(GetAttributeAtVertex(label, 0), GetAttributeAtVertex(label, 1),
                GetAttributeAtVertex(label, 2), 0.0);
}
#endif
