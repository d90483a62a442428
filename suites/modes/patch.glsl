#version 460
#if SHADER_VERTEX
layout(location = 0) out uint number;
void main() { number = gl_VertexIndex; }

#elif SHADER_HULL
layout(vertices = 2) out;
layout(location = 0) in uint numbers[];
layout(location = 0) out uint kept[];
layout(location = 1) patch out uint labels[2];
layout(binding = 0) buffer InHull { uint in_hull[]; };
void main() {
  in_hull[2 * numbers[0] + gl_InvocationID] = 30 + gl_InvocationID;
  kept[gl_InvocationID] = numbers[0];
  if (gl_InvocationID == 0) {
    labels = uint[](10 + numbers[0], 20 + numbers[0]);
    gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 1.0;
  }
}

#else
layout(isolines) in;
layout(location = 0) in uint numbers[];
layout(location = 1) patch in uint labels[2];
layout(binding = 1) buffer InDomain { uint in_domain[]; };
void main() {
  uint end = uint(gl_TessCoord.x > 0.5);
  in_domain[2 * numbers[0] + end] = labels[end];
  gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
#endif
