about: "`?:` chooses between whole structs."
include: [../_operands.yaml]
compiler_needs: [struct-conditionals]
shaders:
  compute: { hlsl: struct-conditional.hlsl }
buffers:
  seen: { count: 2 }
