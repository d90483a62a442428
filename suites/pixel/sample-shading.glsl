#version 460
layout(location = 0) out float color;

void main() {
#if BY_DECLARATION
  gl_SampleID;
#endif
  color = gl_SampleMaskIn[0];
}
