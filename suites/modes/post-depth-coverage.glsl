#version 460
#extension GL_ARB_post_depth_coverage : require
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
void main() {
  vec2 at = cover(gl_VertexIndex).xy;
  gl_Position = vec4(at, 0.5 * at.x + 0.4921875, 1.0);
}

#else
layout(early_fragment_tests, post_depth_coverage) in;
layout(location = 0) out float color;
void main() { color = gl_SampleMaskIn[0]; }
#endif
