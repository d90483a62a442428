about: DeviceIndex, and ViewIndex without multiview, stay zero in a pixel shader whose layer, viewport, primitive and sample are not.
proves: [DeviceIndex/pixel/in, ViewIndex/pixel/in]
include: [../_shared/raster.yaml]
source: { hlsl: device-index-in-pixel.hlsl, glsl: device-index-in-pixel.glsl }
compiler_needs: [inline-builtins]
axes:
  stage: [geometry]
  rate:
    default: {}
    coarse: { shading_rate: { size: [2, 2] } }
viewports: [{ rect: [0, 0, 1, 1] }, { rect: [-32, -32, 64, 64] }]
images:
  color: { format: rg16_float, size: [1, 1], layers: 2, samples: 4, clear: -1 }
targets: [color]
expect:
  color: exact
