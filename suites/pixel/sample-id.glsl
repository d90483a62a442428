#version 460
layout(location = 0) out vec2 color;
void main() { color = vec2(gl_SampleID, gl_SampleMaskIn[0]); }
