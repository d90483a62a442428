about: In HLSL 202x a literal has the first type that holds it, as in C.
include: [../_operands.yaml]
flags: ["-HV", "202x"]
shaders:
  compute: { hlsl: literals-202x.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 4 }
