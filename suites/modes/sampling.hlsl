// The triangle covers the pixel left of x = 7/16, and so not its centre.
#include "../_shared/shapes.hlsli"

#if SHADER_VERTEX
float4 main(uint corner : SV_VertexID, out float x : X) : SV_Position {
  x = corner == 0 ? -8.0 : 0.4375;
  return AtPixel(float2(x, corner == 0 ? 0.5 : corner == 1 ? -8.0 : 9.0));
}

#elif AT_CENTROID
float main(centroid float x : X) : SV_Target { return x > -0.01 && x < 0.45 ? 1.0 : 0.0; }

#else
float main(sample float x : X) : SV_Target { return x; }
#endif
