about: A method changes the object that it is called on, be it a base or an element of an array.
include: [../_operands.yaml]
compiler_needs: [dxc-language]
shaders:
  compute: { hlsl: methods.hlsl }
buffers:
  seen: { count: 3 }
