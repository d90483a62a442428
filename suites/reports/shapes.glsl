// The triangles that the reports share.
vec4 cover(uint corner) { return vec4(corner == 1 ? 3.0 : -1.0, corner == 2 ? 3.0 : -1.0, 0.0, 1.0); }

vec4 wedge(uint corner) { return vec4(corner == 1 ? 1.0 : -1.0, corner == 2 ? 1.0 : -1.0, 0.0, 1.0); }

vec4 spike(uint column, uint columns, uint corner) {
  float x = float(column) + (corner == 2 ? 0.5 : float(corner));
  return vec4(2.0 * x / float(columns) - 1.0, corner == 2 ? 1.0 : -1.0, 0.0, 1.0);
}
