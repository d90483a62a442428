about: Overlapping fragments reach a rasteriser-ordered view in the order of their primitives.
proves: [PixelInterlockOrderedEXT/pixel]
include: [../_shared/shapes.yaml]
source: { hlsl: interlock.hlsl, glsl: interlock.glsl }
shaders: { vertex: {}, pixel: {} }
draw: { vertices: 3, instances: 4 }
buffers:
  seen: { data: [0] }
images:
  color: { format: r32_uint, size: [1, 1] }
targets: [color]
expect:
  seen: exact
