about: Mesh workgroups are numbered within the launch of their amplification workgroup, and read its payload.
proves: [NumWorkgroups/mesh/in, WorkgroupId/mesh/in, WorkgroupId/amplification/in]
source: { hlsl: payload.hlsl, glsl: payload.glsl }
shaders: { amplification: {}, mesh: {} }
compiler_needs: [inline-builtins]
buffers:
  seen: { count: 6 }
draw: { groups: [2, 1, 1] }
expect:
  seen: exact
