about: DeviceIndex is zero on a logical device made from one physical device.
proves: [DeviceIndex/$stage/in]
include: [../_shared/probe.yaml]
source: { hlsl: device-index.hlsl, glsl: device-index.glsl }
axes:
  form:
    ext: {}
    attribute: # a ray-tracing entry point has no parameter to carry it
      axes: { stage: [vertex, hull, domain, geometry, pixel, compute, amplification, mesh] }
buffers:
  seen: { count: 48 }
expect:
  seen: exact
