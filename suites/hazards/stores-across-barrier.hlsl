struct Point { uint unused : UNUSED; };

struct Levels {
  float outer[3] : SV_TessFactor;
  float inner : SV_InsideTessFactor;
};

#if SHADER_VERTEX
Point main() { return (Point)0; }

#elif SHADER_HULL
[[vk::ext_builtin_output(/* Position */ 0)]] static float4 Position[3];
[[vk::ext_instruction(/* OpControlBarrier */ 224)]] void ControlBarrier(uint execution, uint memory, uint semantics);

void Barrier() { ControlBarrier(/* Workgroup */ 2, /* Invocation */ 4, 0); }

Levels CornersOnly() {
  Levels levels = { 1.0, 1.0, 1.0, 1.0 };
  return levels;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("CornersOnly")]
Point main(InputPatch<Point, 1> points, uint corner : SV_OutputControlPointID) {
  uint next = (corner + 1) % 3;
  Position[corner] = 10.0 + corner;
  Barrier();
  float first = Position[next].x;
  Barrier();
  Position[corner] = 20.0 + corner;
  Barrier();
  float second = Position[next].x;
  Barrier();
  Position[corner] = float4(first, second, corner, 1.0);
  return points[0];
}

#else
[[vk::ext_builtin_input(/* Position */ 0)]] static const float4 Position[3];
RWStructuredBuffer<float4> seen : register(u0);

[domain("tri")]
float4 main(Levels levels, const OutputPatch<Point, 3> points, float3 at : SV_DomainLocation) : SV_Position {
  uint corner = uint(at.y + 2.0 * at.z);
  seen[corner] = Position[corner];
  return float4(0.0, 0.0, 0.0, 1.0);
}
#endif
