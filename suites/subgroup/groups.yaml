about: NumSubgroups counts a workgroup's subgroups, and SubgroupId numbers them from zero.
proves: [NumSubgroups/$stage/in, SubgroupId/$stage/in]
include: [../_shared/probe.yaml]
source: { hlsl: groups.hlsl, glsl: groups.glsl }
defines: { THREADS_X: 128 }
axes:
  stage: [compute, amplification, mesh]
  form:
    intrinsic: { shader_model: "6.10", compiler_needs: [group-wave-intrinsics] }
    ext: { compiler_needs: [inline-builtins] }
buffers:
  seen: { count: 128 }
expect:
  seen: exact
