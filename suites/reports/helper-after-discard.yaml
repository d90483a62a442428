about: IsHelperLane turns true at a discard, and the lane goes on feeding derivatives.
include: [_vertex-and-pixel.yaml]
source: { hlsl: helper-after-discard.hlsl, glsl: helper-after-discard.glsl }
vulkan: "1.3"
shader_model: "6.6"
viewports: [{ rect: [0, 0, 8, 8] }]
images:
  color: { format: rgba32_float, size: [2, 2], clear: -1 }
expect:
  color: { absolute: 1e-5 }
