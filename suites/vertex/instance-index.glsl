#version 460
layout(binding = 0) buffer Records { uint seen[]; };

void main() {
  if (gl_VertexIndex == 0)
    seen[gl_InstanceIndex % 8] = 100 + gl_InstanceIndex;
  gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
