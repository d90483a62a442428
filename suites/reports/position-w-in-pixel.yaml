about: SV_Position.w is 1 / w in a pixel shader, unless a flag asks for the value of Direct3D.
proves: [FragCoord/pixel/in]
include: [_vertex-and-pixel.yaml]
source: { hlsl: position-w-in-pixel.hlsl, glsl: position-w-in-pixel.glsl }
axes:
  flag:
    off: {}
    on: { own_golden: true, flags: [-fvk-use-dx-position-w] }
images:
  color: { format: rgba32_float, size: [2, 1], clear: -1 }
expect:
  color: { absolute: 1e-4 }
