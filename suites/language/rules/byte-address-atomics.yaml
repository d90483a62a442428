about: A byte-address `InterlockedMin` or `InterlockedMax` takes its sign from the value.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: byte-address-atomics.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 6 }
  raw: { data: [5, 5, 5] }
