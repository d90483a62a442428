#version 460
layout(location = 0) in uint slot;
layout(binding = 0) buffer Records { uint seen[]; };

void main() {
  seen[slot] = gl_VertexIndex;
  gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
