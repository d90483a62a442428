// Triangles in pixels, for the viewport of shapes.yaml. No sample lies on an edge.
#ifndef SHAPES_HLSLI
#define SHAPES_HLSLI

float4 AtPixel(float2 pixel) { return float4(pixel / 32.0, 0.0, 1.0); }

// Covers every pixel of the target.
float4 Cover(uint corner) { return AtPixel(float2(corner == 1 ? 30.0 : -1.0, corner == 2 ? 30.0 : -1.0)); }

// Covers the centre of one pixel, with clockwise corners.
float4 Spike(float x, float y, uint corner) {
  return AtPixel(float2(x + (corner == 2 ? 0.5 : float(corner)), y + (corner == 2 ? 1.0 : 0.0)));
}

// Covers the first four pixels of one row, or of two.
float2 Band(float top, float rows, uint corner) {
  return float2(corner == 1 ? 16.0 : 0.0, corner == 2 ? top + rows : top);
}

#endif
