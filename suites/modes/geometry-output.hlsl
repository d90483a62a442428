#include "../_shared/shapes.hlsli"

struct Vertex { float4 position : SV_Position; };

Vertex At(float x, float y) {
  Vertex vertex = { AtPixel(float2(x, y)) };
  return vertex;
}

#if SHADER_VERTEX
Vertex main() { return At(0.0, 0.0); }

#elif SHADER_GEOMETRY && MAKES_LINES
[maxvertexcount(4)]
void main(point Vertex points[1], inout LineStream<Vertex> stream) {
  for (uint row = 0; row < 3; row += 2) {
    stream.Append(At(-4.0, row + 0.5));
    stream.Append(At(6.0, row + 0.5));
    stream.RestartStrip();
  }
}

#elif SHADER_GEOMETRY
// The rectangles reach far past the target, so a line through their corners would miss it.
[maxvertexcount(8)]
void main(point Vertex points[1], inout TriangleStream<Vertex> stream) {
  for (uint row = 0; row < 3; row += 2) {
    for (uint corner = 0; corner < 4; ++corner)
      stream.Append(At(corner < 2 ? -4.0 : 6.0, 5.0 * row - 8.0 + 9.0 * (corner % 2)));
    stream.RestartStrip();
  }
}

#else
uint main() : SV_Target { return 1; }
#endif
