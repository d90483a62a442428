// Each stage writes numbers of its own, and the next records them by corner.
struct Values { float4 position; float size; float2 clip; float2 cull; };

RWStructuredBuffer<Values> in_hull : register(u0);
RWStructuredBuffer<Values> in_domain : register(u1);
RWStructuredBuffer<Values> in_geometry : register(u2);

struct Vertex {
  uint corner : CORNER;
#if FORM_SEMANTIC
  float4 position : SV_Position;
  [[vk::builtin("PointSize")]] float size : PSIZE;
  float2 clip : SV_ClipDistance;
  float2 cull : SV_CullDistance;
#endif
};

#if FORM_EXT && !SHADER_VERTEX
[[vk::ext_builtin_input(/* Position */ 0)]] static const float4 PositionIn[3];
[[vk::ext_builtin_input(/* PointSize */ 1)]] static const float SizeIn[3];
[[vk::ext_builtin_input(/* ClipDistance */ 3)]] static const float ClipIn[3][2];
[[vk::ext_builtin_input(/* CullDistance */ 4)]] static const float CullIn[3][2];

Values Read(Vertex vertex, uint index) {
  Values values = { PositionIn[index], SizeIn[index], ClipIn[index], CullIn[index] };
  return values;
}
#elif FORM_SEMANTIC
Values Read(Vertex vertex, uint index) {
  Values values = { vertex.position, vertex.size, vertex.clip, vertex.cull };
  return values;
}
#endif

#if SHADER_HULL
#define PER_VERTEX [3]
#define OWN [corner]
#else
#define PER_VERTEX
#define OWN
#endif

#if FORM_EXT
[[vk::ext_builtin_output(/* Position */ 0)]] static float4 PositionOut PER_VERTEX;
[[vk::ext_builtin_output(/* PointSize */ 1)]] static float SizeOut PER_VERTEX;
[[vk::ext_builtin_output(/* ClipDistance */ 3)]] static float ClipOut PER_VERTEX[2];
[[vk::ext_builtin_output(/* CullDistance */ 4)]] static float CullOut PER_VERTEX[2];
#endif

Vertex Write(float stage, uint corner) {
  float base = stage + 10.0 * corner;
#if FORM_EXT
  PositionOut OWN = base + float4(1.0, 2.0, 3.0, 4.0);
  SizeOut OWN = base + 5.0;
  ClipOut OWN[0] = base + 6.0;
  ClipOut OWN[1] = base + 7.0;
  CullOut OWN[0] = base + 8.0;
  CullOut OWN[1] = base + 9.0;
  Vertex vertex = { corner };
#else
  Vertex vertex = { corner, base + float4(1.0, 2.0, 3.0, 4.0), base + 5.0, base + float4(6.0, 7.0, 8.0, 9.0) };
#endif
  return vertex;
}

struct Levels {
  float outer[3] : SV_TessFactor;
  float inner : SV_InsideTessFactor;
};

#if SHADER_VERTEX
Vertex main(uint corner : SV_VertexID) { return Write(100.0, corner); }

#elif SHADER_HULL
Levels CornersOnly() {
  Levels levels = { 1.0, 1.0, 1.0, 1.0 };
  return levels;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("CornersOnly")]
Vertex main(InputPatch<Vertex, 3> corners, uint corner : SV_OutputControlPointID) {
  uint next = (corner + 1) % 3;
  in_hull[next] = Read(corners[next], next);
  return Write(200.0, corner);
}

#elif SHADER_DOMAIN
[domain("tri")]
Vertex main(Levels levels, const OutputPatch<Vertex, 3> corners, float3 at : SV_DomainLocation) {
  uint corner = uint(at.y + 2.0 * at.z);
  in_domain[corner] = Read(corners[corner], corner);
  return Write(300.0, corner);
}

#else
struct Unused { float4 position : SV_Position; };

[maxvertexcount(2)]
void main(triangle Vertex corners[3], inout LineStream<Unused> stream) {
  for (uint index = 0; index < 3; ++index)
    in_geometry[corners[index].corner] = Read(corners[index], index);
}
#endif
