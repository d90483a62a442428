version: 1
expectations:
  - reason: >-
      RayTmaxKHR keeps its first value after an accepted OpReportIntersectionKHR. In an intersection shader it must be
      the distance to the closest primitive intersected so far.
    when: { driver: llvmpipe, from: 26, below: 27 }
    expect: mismatch
    cases: [hazards/t-max-around-report.*]
  - reason: >-
      Storing a Boolean that is not a constant to CullPrimitiveEXT aborts the driver's compiler ("Cannot emit physreg
      copy instruction") with 256-bit vectors. A valid module must not crash pipeline creation.
    when: { driver: llvmpipe, device: 256 bits, from: 26, below: 27 }
    expect: crash
    cases: [mesh/cull-primitive.mesh.computed.*, reports/mesh-per-primitive*]
  - reason: >-
      With 128-bit vectors the same store culls the wrong primitives. Exactly those whose CullPrimitiveEXT is true must
      be dropped.
    when: { driver: llvmpipe, device: 128 bits, from: 26, below: 27 }
    expect: mismatch
    cases: [mesh/cull-primitive.mesh.computed.*, reports/mesh-per-primitive*]
  - reason: >-
      The driver crashes on a Volatile load of HelperInvocation ("Unsupported intrinsic: is_helper_invocation"), which
      SPIR-V 1.6 requires after a demotion.
    when: { driver: llvmpipe, from: 22, below: 23 }
    expect: crash
    cases: [hazards/helper-around-discard*]
  - reason: The same crash on a Volatile load of HelperInvocation, which is how hlslc compiles IsHelperLane for Vulkan 1.3.
    when: { driver: llvmpipe, from: 22, below: 23, compiler: hlslc }
    expect: crash
    cases: [reports/helper-after-discard*]
  - reason: >-
      With a subgroup size of 4 the driver crashes while it builds any acceleration structure, even one that no shader
      uses. A valid build command must not crash.
    when: { driver: llvmpipe, device: 128 bits, from: 26, below: 27 }
    expect: crash
    cases:
      - resources/ray-query*
      - hazards/t-max-around-report.*
      - ray/binding-table*
      - ray/*.intersection*
      - ray/*.anyhit*
      - ray/*.closesthit*
      - ray/*.miss*
      - device/device-index.ext.intersection*
      - device/device-index.ext.anyhit*
      - device/device-index.ext.closesthit*
      - device/device-index.ext.miss*
  - reason: >-
      The driver crashes on InterpolateAtOffset of an element of ClipDistance. The instruction takes any pointer to a
      floating-point input.
    when: { driver: llvmpipe, from: 22, below: 27 }
    expect: crash
    cases: [hazards/interpolate-at.reference*]
