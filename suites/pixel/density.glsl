#version 460
#extension GL_EXT_fragment_invocation_density : require

layout(location = 0) out vec4 color;

void main() {
  vec2 step = vec2(dFdxFine(gl_FragCoord.x), dFdyFine(gl_FragCoord.y));
  color = vec4(gl_FragSizeEXT - step, gl_FragInvocationCountEXT, 0.0);
}
