about: Per-primitive outputs are indexed by primitive, not by vertex.
proves: [CullPrimitiveEXT/mesh/out]
source: { hlsl: mesh-per-primitive.hlsl, glsl: mesh-per-primitive.glsl }
shaders:
  mesh: { entry: MSMain }
  pixel: { entry: PSMain }
vulkan: "1.3"
flags: [-fspv-extension=SPV_EXT_mesh_shader]
draw: { groups: [1, 1, 1] }
images:
  color: { format: r32_uint, size: [3, 1], clear: 999 }
targets: [color]
expect:
  color: exact
