about: A template may be the argument of a template.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: template-argument.hlsl }
compiler_needs: [templates]
buffers:
  seen: { count: 2 }
