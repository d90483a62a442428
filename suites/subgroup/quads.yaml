about: The quad intrinsics read the other lanes of a group of four.
include: [../_shared/probe.yaml]
source: { hlsl: quads.hlsl, glsl: quads.glsl }
vulkan: "1.3" # with a width that every subgroup size divides, all subgroups are full
shader_model: "6.6"
defines: { THREADS_X: 128 }
axes:
  stage: [pixel, compute, amplification, mesh]
buffers:
  seen: { count: 48 }
expect:
  seen: exact
