about: FrontFacing follows the winding on the framebuffer and the pipeline's front face.
proves: [FrontFacing/pixel/in]
include: [../_shared/shapes.yaml]
source: { hlsl: front-facing.hlsl, glsl: front-facing.glsl }
shaders: { vertex: {}, pixel: {} }
axes:
  front:
    default: {}
    clockwise: { own_golden: true, front_face: clockwise }
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
draw: { vertices: 3, instances: 2 }
images:
  color: { format: r32_uint, size: [2, 1] }
targets: [color]
expect:
  color: exact
