about: DeviceIndex is zero on a logical device made from one physical device.
proves: [DeviceIndex/$stage/in]
include: [../_shared/probe.yaml]
source: { hlsl: device-index.hlsl, glsl: device-index.glsl }
axes:
  form:
    ext: { compiler_needs: [inline-builtins] }
    attribute: # not in the ray-tracing stages, which have no parameter to carry it
      compiler_needs: [builtin-attribute]
      axes:
        stage: # these also move the other indices off zero, so that none can pass for DeviceIndex
          vertex:
            view_mask: 0b10
            indirect: true
            draw: [{ vertices: 24 }, { vertices: 24, first_vertex: 24, first_instance: 3 }]
          hull: { view_mask: 0b10, compiler_needs: [builtin-attribute-anywhere] }
          domain: { view_mask: 0b10 }
          geometry: { view_mask: 0b10, compiler_needs: [builtin-attribute-anywhere] }
          pixel: { view_mask: 0b10 }
          compute: { compiler_needs: [builtin-attribute-anywhere] }
          amplification:
            compiler_needs: [builtin-attribute-anywhere]
            indirect: true
            draw: [{ groups: [0, 1, 1] }, { groups: [1, 1, 1] }]
          mesh:
            compiler_needs: [builtin-attribute-anywhere]
            indirect: true
            draw: [{ groups: [0, 1, 1] }, { groups: [1, 1, 1] }]
            axes:
              views: { default: {}, multiview: { view_mask: 0b10 } } # which fewer devices have with mesh shaders
buffers:
  seen: { count: 48 }
expect:
  seen: exact
