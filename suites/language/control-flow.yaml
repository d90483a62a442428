about: Jumps, short circuits and the copying of arguments keep their meaning through inlining.
include: [_operands.yaml]
shaders:
  compute: { hlsl: control-flow.hlsl }
