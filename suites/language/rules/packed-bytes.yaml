about: The intrinsics of shader models 6.4 and 6.6 work on four bytes in a word.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: packed-bytes.hlsl }
shader_model: "6.6"
buffers:
  seen: { count: 10 }
