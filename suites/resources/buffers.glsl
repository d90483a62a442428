#version 460
layout(local_size_x = 1) in;

struct Item { int id; vec3 at; };

layout(binding = 0) uniform Settings {
  float bias;
  mat2x3 turn;
  uint steps[2];
};
layout(binding = 1) readonly buffer Items { Item items[]; };
layout(binding = 2) uniform textureBuffer colors;
layout(binding = 3) buffer Copied { Item copied[]; };
layout(binding = 4, r32f) uniform imageBuffer sums;
layout(binding = 5) readonly buffer Pair { uint values[]; } pair[2];
layout(push_constant) uniform Pushed { uint offset; };
layout(constant_id = 0) const uint Scale = 1;

void main() {
  copied[0] = items[1];
  copied[1] = items[0];
  imageStore(sums, 0, vec4(bias + turn[0][2] + 10.0 * turn[1][0]));
  imageStore(sums, 1, vec4(Scale * steps[1] + offset));
  imageStore(sums, 2, vec4(texelFetch(colors, 0).g - texelFetch(colors, 0).b));
  imageStore(sums, 3, vec4(pair[0].values[0] + pair[1].values[1]));
}
