// The twin of shapes.hlsli.
#ifndef SHAPES_GLSL
#define SHAPES_GLSL

vec4 atPixel(vec2 pixel) { return vec4(pixel / 32.0, 0.0, 1.0); }

vec4 cover(uint corner) { return atPixel(vec2(corner == 1 ? 30.0 : -1.0, corner == 2 ? 30.0 : -1.0)); }

vec4 spike(float x, float y, uint corner) {
  return atPixel(vec2(x + (corner == 2 ? 0.5 : float(corner)), y + (corner == 2 ? 1.0 : 0.0)));
}

vec2 band(float top, float rows, uint corner) { return vec2(corner == 1 ? 16.0 : 0.0, corner == 2 ? top + rows : top); }

#endif
