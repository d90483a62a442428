#version 450
#ifdef SHADER_VERTEX
layout(location = 0) in vec2 corner;
void main() { gl_Position = vec4(corner, 0.5, 1); }
#else
layout(binding = 0) uniform sampler2D tint;
layout(location = 0) out vec4 color;
void main() { color = texture(tint, vec2(0.5)) + vec4(floor(gl_FragCoord.xy) / 255, 0, 0); }
#endif
