#version 460
#extension GL_EXT_fragment_shader_barycentric : require
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main() {
  first = vec4(gl_BaryCoordEXT, 0.0);
  second = vec4(gl_BaryCoordNoPerspEXT, 0.0);
}
