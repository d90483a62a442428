about: NumWorkgroups is the size of the dispatch or draw.
proves: [NumWorkgroups/$stage/in]
include: [_grid.yaml]
source: { hlsl: sizes.hlsl, glsl: sizes.glsl }
compiler_needs: [inline-builtins]
axes:
  stage: [compute, amplification, mesh]
