#version 460
#include "../_shared/outputs.glsl"

#if SHADER_LAST
void makeVertex(uint primitive, uint corner) {
  vec2 place = spike(primitive, primitive == 1 ? 0.0 : -1.0, corner).xy;
#if FLAG_ON // as -fvk-invert-y does
  place.y = -place.y;
#endif
  VERTEX(gl_Position) = vec4(place, 0.125 * (primitive + 1), 1.0) * float(2u << primitive);
  LABEL = 10 + primitive;
}

#elif SHADER_PIXEL
layout(location = 0) out vec4 color;
void main() { color = vec4(label, gl_FragCoord.zw, 0.0); }
#endif

#include "../_shared/raster.glsl"
