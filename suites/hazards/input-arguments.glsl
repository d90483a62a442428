#version 460
layout(location = 0) out vec4 color;

void main() {
  vec4 window = gl_FragCoord;
  color = vec4(window.x + 10.0 + window.z, 100.0 * window.w + window.x, 101.0 * window[uint(window.x)],
               11 * gl_SampleMaskIn[0] + 40);
}
