#version 460
layout(location = 0) in uint vertexSlot;
layout(location = 1) in uint instanceSlot;
layout(binding = 0) buffer Records { ivec3 seen[]; };

void main() {
  seen[vertexSlot + instanceSlot] = ivec3(gl_BaseVertex, gl_BaseInstance, gl_DrawID);
  gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
