about: A compound assignment computes in the common type, and then converts.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: compound-assignment.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 1 }
