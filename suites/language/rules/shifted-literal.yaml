about: A literal shifted by a `uint` is unsigned, and by anything else an `int`.
include: [../_operands.yaml]
flags: ["-no-warnings"]
shaders:
  compute: { hlsl: shifted-literal.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 6 }
