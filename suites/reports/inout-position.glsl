#version 460
#include "shapes.glsl"

#if SHADER_VERTEX
layout(location = 0) in vec4 place;
layout(location = 1) in ivec2 given;
layout(location = 0) flat out ivec2 ticket;
void main() {
  gl_Position = vec4(4.0 * place.xy - 1.0, place.zw);
  ticket = given.yx + 1;
}

#else
layout(location = 0) flat in ivec2 ticket;
layout(location = 0) out ivec2 color;
void main() { color = ticket; }
#endif
