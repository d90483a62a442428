#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
layout(location = 0) out uint digit;
void main() {
  digit = gl_InstanceIndex + 1;
  gl_Position = cover(gl_VertexIndex);
}

#else
#extension GL_ARB_fragment_shader_interlock : require
layout(pixel_interlock_ordered) in;
layout(location = 0) flat in uint digit;
layout(location = 0) out uint color;
layout(binding = 0) coherent buffer Records { uint seen[]; };
void main() {
  beginInvocationInterlockARB();
  seen[0] = 10 * seen[0] + digit;
  endInvocationInterlockARB();
  color = digit;
}
#endif
