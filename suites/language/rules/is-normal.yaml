about: Zero is not a normal number.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: is-normal.hlsl }
shader_model: "6.9"
compiler_needs: [isnormal]
buffers:
  seen: { count: 2 }
