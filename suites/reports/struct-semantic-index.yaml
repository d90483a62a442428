about: A semantic on a struct gives consecutive indices to its leaves.
include: [_vertex-and-pixel.yaml]
source: { hlsl: struct-semantic-index.hlsl, glsl: struct-semantic-index.glsl }
compiler_needs: [dxc-language]
images:
  target0: { format: r32_uint, size: [1, 1], clear: 999 }
  target1: { format: r32_uint, size: [1, 1], clear: 999 }
  target2: { format: r32_uint, size: [1, 1], clear: 999 }
  target3: { format: r32_uint, size: [1, 1], clear: 999 }
targets: [target0, target1, target2, target3]
write_masks: { target0: "" }
expect:
  target0: exact
  target1: exact
  target2: exact
  target3: exact
