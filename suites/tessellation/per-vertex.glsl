#version 460
struct Values { vec4 position; float size; vec2 clip; vec2 cull; };

#define PER_VERTEX gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[2]; float gl_CullDistance[2]; }

#if SHADER_GEOMETRY
layout(triangles) in;
in PER_VERTEX gl_in[];
#elif !SHADER_VERTEX
in PER_VERTEX gl_in[gl_MaxPatchVertices];
#endif

#if !SHADER_VERTEX
layout(location = 0) in uint corners[];

Values read(uint index) {
  return Values(gl_in[index].gl_Position, gl_in[index].gl_PointSize,
                vec2(gl_in[index].gl_ClipDistance[0], gl_in[index].gl_ClipDistance[1]),
                vec2(gl_in[index].gl_CullDistance[0], gl_in[index].gl_CullDistance[1]));
}
#endif

#if SHADER_HULL
layout(vertices = 3) out;
out PER_VERTEX gl_out[];
layout(location = 0) out uint tags[];
#define OWN(name) gl_out[gl_InvocationID].name
#define TAG tags[gl_InvocationID]
#else
out PER_VERTEX;
layout(location = 0) out uint TAG;
#define OWN(name) name
#endif

void write(float stage, uint corner) {
  float base = stage + 10.0 * corner;
  TAG = corner;
  OWN(gl_Position) = base + vec4(1.0, 2.0, 3.0, 4.0);
  OWN(gl_PointSize) = base + 5.0;
  OWN(gl_ClipDistance)[0] = base + 6.0;
  OWN(gl_ClipDistance)[1] = base + 7.0;
  OWN(gl_CullDistance)[0] = base + 8.0;
  OWN(gl_CullDistance)[1] = base + 9.0;
}

#if SHADER_VERTEX
void main() { write(100.0, gl_VertexIndex); }

#elif SHADER_HULL
layout(binding = 0) buffer Records { Values in_hull[]; };
void main() {
  uint next = (gl_InvocationID + 1) % 3;
  in_hull[next] = read(next);
  write(200.0, gl_InvocationID);
  gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = gl_TessLevelInner[0] = 1.0;
}

#elif SHADER_DOMAIN
layout(triangles, equal_spacing, cw) in;
layout(binding = 1) buffer Records { Values in_domain[]; };
void main() {
  uint corner = uint(gl_TessCoord.y + 2.0 * gl_TessCoord.z);
  in_domain[corner] = read(corner);
  write(300.0, corner);
}

#else
layout(line_strip, max_vertices = 2) out;
layout(binding = 2) buffer Records { Values in_geometry[]; };
void main() {
  for (uint index = 0; index < 3; ++index)
    in_geometry[corners[index]] = read(index);
}
#endif
