about: SV_InstanceID includes firstInstance, unless a flag asks for the value of Direct3D.
proves: [InstanceIndex/vertex/in]
include: [_vertex-and-pixel.yaml]
source: { hlsl: instance-id-first-instance.hlsl, glsl: instance-id-first-instance.glsl }
axes:
  flag:
    off: { compiler_needs: [dxc-draw-ids] }
    on: { own_golden: true, flags: [-fvk-support-nonzero-base-instance] }
draw: { vertices: 3, instances: 2, first_instance: 5 }
images:
  color: { format: r32_uint, size: [8, 1], clear: 999 }
expect:
  color: exact
