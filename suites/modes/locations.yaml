about: Locations and components join the stages, whatever the order of the declarations.
include: [../_shared/shapes.yaml]
source: { hlsl: locations.hlsl, glsl: locations.glsl }
shaders: { vertex: {}, pixel: {} }
axes:
  by:
    location: { proves: [Location/vertex, Location/pixel] }
    component: { proves: [Component/vertex, Component/pixel], compiler_needs: [component-attribute] }
    packing: { proves: [Component/vertex, Component/pixel], flags: [-pack-optimized] }
attributes:
  - { format: r32_uint, data: [3, 3, 3] }
  - { format: r32_uint, data: [5, 5, 5] }
draw: { vertices: 3 }
images:
  color: { format: rg32_uint, size: [1, 1] }
targets: [color]
expect:
  color: exact
