about: "`AddUint64` carries from the low word to the high one."
include: [../_operands.yaml]
compiler_needs: [dxc-language]
shaders:
  compute: { hlsl: add-uint64.hlsl }
buffers:
  seen: { count: 2 }
