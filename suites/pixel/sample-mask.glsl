#version 460
layout(location = 0) out float color;

void main() {
  gl_SampleMask[0] = gl_FragCoord.x < 1.0 ? 0xB : 0x6;
  color = gl_SampleMaskIn[0];
}
