about: WorkgroupSize is the size that the entry point declares.
proves: [WorkgroupSize/$stage/in]
include: [_grid.yaml]
source: { hlsl: sizes.hlsl, glsl: sizes.glsl }
defines: { WORKGROUP_SIZE: 1 }
compiler_needs: [inline-builtins]
axes:
  stage: [compute, amplification, mesh]
