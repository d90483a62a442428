about: In HLSL 202x, `?:` on two scalars takes their common type as C does.
include: [../_operands.yaml]
flags: ["-HV", "202x"]
shaders:
  compute: { hlsl: conditional-202x.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 3 }
