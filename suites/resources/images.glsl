#version 460
#extension GL_EXT_samplerless_texture_functions : require

#if SHADER_COMPUTE
layout(local_size_x = 1) in;
layout(binding = 0) uniform texture2D ramp;
layout(binding = 1) uniform sampler wrapping;
layout(binding = 2) uniform samplerCube sky;
layout(binding = 3) uniform utexture3D volume;
layout(binding = 4, rgba32f) uniform image2D scratch;

void main() {
  imageStore(scratch, ivec2(0), vec4(textureLod(sampler2D(ramp, wrapping), vec2(1.25, 0.75), 0.0).r,
                                     texelFetch(ramp, ivec2(0), 1).r, textureLod(sky, vec3(0.0, -1.0, 0.0), 0.0).r,
                                     texelFetch(volume, ivec3(0, 0, 1), 0).r));
}

#else
layout(input_attachment_index = 0, binding = 0) uniform subpassInput earlier;
layout(location = 0) out vec4 color;
void main() { color = 2.0 * subpassLoad(earlier); }
#endif
