#include "../_shared/shapes.hlsli"

struct Vertex { uint unused : UNUSED; };

#if SHADER_VERTEX
Vertex main() { return (Vertex)0; }

#elif SHADER_GEOMETRY
[[vk::ext_builtin_output(/* Position */ 0)]] static float4 Position;
[[vk::ext_builtin_output(/* Layer */ 9)]] static uint Layer;

#if EMIT_INSTRUCTION
[[vk::ext_instruction(218)]] void EmitVertex();
[[vk::ext_instruction(219)]] void EndPrimitive();
#else
#define EmitVertex() stream.Append(points[0])
#define EndPrimitive() stream.RestartStrip()
#endif

// Straight-line code, where a pass that sees no reader would keep the last stores only.
#define CORNER(column, corner)                                                    \
  Position = Spike(column, 0.0, corner) + float4(0.0, 0.0, 0.25 * corner, 0.0); \
  Layer = 2 - column;                                                             \
  EmitVertex()

[maxvertexcount(6)]
void main(point Vertex points[1], inout TriangleStream<Vertex> stream) {
  CORNER(0, 0);
  CORNER(0, 1);
  CORNER(0, 2);
  EndPrimitive();
  CORNER(1, 0);
  CORNER(1, 1);
  CORNER(1, 2);
}

#else
float main(float4 window : SV_Position) : SV_Target { return window.z; }
#endif
