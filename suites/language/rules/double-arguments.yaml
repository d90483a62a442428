about: Most intrinsics have no form for `double`, and compute in `float`.
include: [../_operands.yaml]
flags: ["-no-warnings"]
shaders:
  compute: { hlsl: double-arguments.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 4 }
