#version 460

#if SHADER_VERTEX
layout(location = 0) out uint slot;
void main() {
  slot = 3 * gl_InstanceIndex + gl_VertexIndex / 2;
  gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}

#else
layout(lines, invocations = 2) in;
layout(line_strip, max_vertices = 2) out;
layout(location = 0) in uint slots[];
layout(binding = 0) buffer Records { uvec2 seen[]; };
void main() { seen[2 * slots[0] + gl_InvocationID] = uvec2(gl_PrimitiveIDIn, gl_InvocationID); }
#endif
