about: An intrinsic that takes the arguments is called in place of a user's function of its name.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: intrinsic-wins.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 4 }
