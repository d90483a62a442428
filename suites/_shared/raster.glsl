// The twin of raster.hlsli. A case defines `void makeVertex(uint primitive, uint corner)`.

#if SHADER_VERTEX && SHADER_LAST
void main() { makeVertex(gl_VertexIndex / 3, gl_VertexIndex % 3); }

#elif SHADER_VERTEX
layout(location = 0) out uint seed;
void main() { seed = gl_VertexIndex; }

#elif SHADER_HULL
layout(vertices = 1) out;
layout(location = 0) in uint seeds[];
layout(location = 0) out uint kept[];
void main() {
  kept[gl_InvocationID] = seeds[0];
  gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = gl_TessLevelInner[0] = 1.0;
}

#elif SHADER_DOMAIN
layout(triangles, equal_spacing, cw) in;
#if POINTS
layout(point_mode) in;
#endif
layout(location = 0) in uint seeds[];
void main() { makeVertex(seeds[0], uint(gl_TessCoord.y + 2.0 * gl_TessCoord.z)); }

#elif SHADER_GEOMETRY
layout(points) in;
#if POINTS
layout(points, max_vertices = 3) out;
#else
layout(triangle_strip, max_vertices = 3) out;
#endif
layout(location = 0) in uint seeds[];
void main() {
  for (uint corner = 0; corner < 3; ++corner) {
    makeVertex(seeds[0], corner);
    EmitVertex();
  }
}

#elif SHADER_MESH && POINTS
void main() {
  SetMeshOutputsEXT(12, 12);
  makeVertex(gl_LocalInvocationIndex / 3, gl_LocalInvocationIndex % 3);
  gl_PrimitivePointIndicesEXT[gl_LocalInvocationIndex] = gl_LocalInvocationIndex;
}

#elif SHADER_MESH
void main() {
  SetMeshOutputsEXT(12, 4);
  for (uint corner = 0; corner < 3; ++corner)
    makeVertex(gl_LocalInvocationIndex, corner);
  gl_PrimitiveTriangleIndicesEXT[gl_LocalInvocationIndex] = 3 * gl_LocalInvocationIndex + uvec3(0, 1, 2);
}
#endif
