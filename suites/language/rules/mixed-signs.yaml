about: An operation is unsigned if either operand is, even the narrower one.
include: [../_operands.yaml]
shader_model: "6.2"
vulkan: "1.1"
flags: ["-enable-16bit-types"]
shaders:
  compute: { hlsl: mixed-signs.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 5 }
