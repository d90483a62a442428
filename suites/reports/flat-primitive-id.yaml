about: PrimitiveId is Flat in a pixel shader, and restarts with each instance.
proves: [PrimitiveId/pixel/in]
include: [_vertex-and-pixel.yaml]
source: { hlsl: flat-primitive-id.hlsl, glsl: flat-primitive-id.glsl }
draw: { vertices: 6, instances: 2 }
images:
  color: { format: r32_uint, size: [4, 1], clear: 999 }
expect:
  color: exact
