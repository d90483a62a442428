#include "../_shared/shapes.hlsli"

struct Extra { uint value : EXTRA; };

struct Vertex {
  nointerpolation uint label : LABEL;
  float4 position : SV_Position;
  [[vk::builtin("PointSize")]] float size : PSIZE;
};

#if SHADER_VERTEX
Extra main() { return (Extra)7; }

#elif SHADER_GEOMETRY
Vertex At(uint column) {
  Vertex vertex = { 10 + column, AtPixel(float2(column + 0.5, 0.5)), 1.0 };
  return vertex;
}

[maxvertexcount(3)]
void main(point Extra points[1], inout PointStream<Vertex> drawn, inout PointStream<Extra> other) {
  drawn.Append(At(0));
  other.Append(points[0]);
  drawn.Append(At(2));
}

#else
uint main(nointerpolation uint label : LABEL) : SV_Target { return label; }
#endif
