about: Templates recurse, specialise and deduce their arguments.
include: [../_operands.yaml]
compiler_needs: [templates]
shaders:
  compute: { hlsl: templates.hlsl }
buffers:
  seen: { count: 4 }
