#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out vec4 color;

void main() {
  float before = gl_HelperInvocation ? 1.0 : 0.0;
  if (gl_FragCoord.x > 1.0)
    demote;
  float after = gl_HelperInvocation ? 1.0 : 0.0;
  color = vec4(before, after, dFdxFine(before), dFdxFine(after));
}
