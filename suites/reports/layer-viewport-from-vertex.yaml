about: A vertex shader can choose the layer and the viewport, with the capabilities of either SPIR-V version.
proves: [Layer/vertex/out, ViewportIndex/vertex/out, Layer/pixel/in, ViewportIndex/pixel/in]
include: [_vertex-and-pixel.yaml]
source: { hlsl: layer-viewport-from-vertex.hlsl, glsl: layer-viewport-from-vertex.glsl }
axes:
  target:
    default: {}
    vulkan12: { vulkan: "1.2" }
draw: { vertices: 3, instances: 2 }
viewports: [{ rect: [0, 0, 1, 1] }, { rect: [1, 0, 1, 1] }]
images:
  color: { format: rgba32_uint, size: [2, 1], layers: 3, clear: 999 }
expect:
  color: exact
