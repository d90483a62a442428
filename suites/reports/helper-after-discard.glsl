#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#include "shapes.glsl"

#if SHADER_VERTEX
void main() { gl_Position = wedge(gl_VertexIndex); }

#else
layout(location = 0) out vec4 color;
void main() {
  float before = helperInvocationEXT() ? 1.0 : 0.0;
  if (gl_FragCoord.x > 1.0)
    demote;
  float after = helperInvocationEXT() ? 1.0 : 0.0;
  color = vec4(dFdxFine(before), dFdxFine(after), after, dFdxFine(3.0 * gl_FragCoord.x));
}
#endif
