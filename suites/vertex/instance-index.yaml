about: InstanceIndex starts at firstInstance, not at zero.
proves: [InstanceIndex/vertex/in]
shaders:
  vertex: { hlsl: instance-index.hlsl, glsl: instance-index.glsl }
axes:
  form:
    semantic: { compiler_needs: [dxc-draw-ids] }
    ext: { compiler_needs: [inline-builtins] }
buffers:
  seen: { count: 8 }
draw: { vertices: 3, instances: 2, first_instance: 5 }
expect:
  seen: exact
