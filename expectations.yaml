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
    cases: [hazards/interpolate-clip-distance*]
  - reason: >-
      The driver crashes on InterpolateAtOffset of an element of ClipDistance, from hlslc and from glslang alike.
    when: { driver: nvidia, from: 580, below: 581 }
    expect: crash
    cases: [hazards/interpolate-clip-distance*]
  - reason: >-
      A vertex shader that reads back its Position and ClipDistance, and changes them at computed indices, draws nothing.
      The module is valid, and gives the golden on two versions of lavapipe.
    when: { driver: nvidia, from: 580, below: 581, compiler: hlslc }
    expect: mismatch
    cases: [hazards/output-arguments*]
  - reason: >-
      Mesh and amplification shaders lose their stores at -O0. The modules are valid and give the golden on lavapipe, as
      they do here once their calls are inlined. The cause is not shown. Suspected: callees before the entry point, the
      mesh instructions in a callee, or two functions named `main`, which hlslc no longer writes.
    when: { driver: nvidia, from: 580, below: 581, compiler: hlslc }
    expect: mismatch
    cases: [mesh/payload.O0, workgroup/num-workgroups.amplification.O0, workgroup/num-workgroups.mesh.O0]

  # The faults of glslang's HLSL front end, as shaderc 2023.2 has it, with spirv-val and the validation layer on.
  - reason: >-
      glslang does not know SV_ViewID, SV_ShadingRate, SV_StartVertexLocation, SV_StartInstanceLocation, or DrawIndex
      and DeviceIndex in vk::builtin. Each becomes an ordinary input at location 0, which another input has.
    when: { compiler: portable }
    expect: compile-error
    cases:
      - device/device-index-in-pixel.geometry*
      - device/device-index.*.domain*
      - device/device-index.*.geometry*
      - device/view-index.*
      - raster/shading-rate.*
      - vertex/draw-parameters.*
  - reason: >-
      glslang does not know DeviceIndex in vk::builtin, and so refuses it as a parameter of a patch constant function.
    when: { compiler: portable }
    expect: compile-error
    cases: [device/device-index.*.hull*]
  - reason: >-
      glslang does not know DeviceIndex in vk::builtin, and gives a compute shader an input at location 0, on which
      the driver crashes.
    when: { compiler: portable, driver: llvmpipe }
    expect: crash
    cases: [device/device-index.*.compute*]
  - reason: >-
      glslang does not know SV_Barycentrics, SV_StartVertexLocation, SV_StartInstanceLocation, or DrawIndex and
      DeviceIndex in vk::builtin. Each becomes an ordinary input that nothing feeds.
    when: { compiler: portable }
    expect: validation
    cases:
      - device/device-index.*.vertex*
      - pixel/barycentrics.*
      - reports/draw-index-indirect*
      - reports/instance-id-first-instance.on*
      - reports/vertex-id-base-vertex.*
  - reason: >-
      In a domain shader glslang makes SV_RenderTargetArrayIndex and SV_ViewportArrayIndex ordinary outputs at
      location 0, which another output has.
    when: { compiler: portable }
    expect: compile-error
    cases: [raster/layer.domain.*, raster/viewport-index.domain.*]
  - reason: In a domain shader glslang makes SV_PrimitiveID an ordinary input at location 0, which another input has.
    when: { compiler: portable }
    expect: compile-error
    cases: [tessellation/patch-ids.semantic*]
  - reason: >-
      glslang has not implemented clip and cull distances in hull and domain shaders.
    when: { compiler: portable }
    expect: compile-error
    cases: [raster/distances.domain.*, tessellation/per-vertex.*]
  - reason: >-
      glslang has not implemented SV_StencilRef.
    when: { compiler: portable }
    expect: compile-error
    cases: [pixel/stencil-ref.*]
  - reason: >-
      glslang has no IsHelperLane.
    when: { compiler: portable }
    expect: compile-error
    cases: [hazards/helper-around-discard*, pixel/helper-invocation.*, reports/helper-after-discard*]
  - reason: >-
      glslang has no GetGroupWaveCount and no GetGroupWaveIndex.
    when: { compiler: portable }
    expect: compile-error
    cases: [subgroup/groups.compute.*, subgroup/groups-by-size.compute.*]
  - reason: >-
      glslang has no RaytracingAccelerationStructure.
    when: { compiler: portable }
    expect: compile-error
    cases: [resources/ray-query*]
  - reason: >-
      glslang can neither convert to uint64_t nor read a literal that ends in ull.
    when: { compiler: portable }
    expect: compile-error
    cases: [language/handles.*, language/rules/wide-bits.*, language/rules/overload-rank.*.O0]
  - reason: glslang has no int64_t.
    when: { compiler: portable }
    expect: compile-error
    cases:
      - language/rules/mixed-signs.loaded*
      - language/rules/mixed-signs.constant.O0
      - language/rules/conditional-202x.loaded*
      - language/rules/conditional-202x.constant.O0
  - reason: Through glslang, the larger of two doubles is rounded to a float.
    when: { compiler: portable }
    expect: mismatch
    cases: [language/rules/double-arguments.loaded*, language/rules/double-arguments.constant.O0]
  - reason: On about half of the runs glslang crashes on this shader, where it otherwise refuses its ull literal.
    when: { compiler: portable }
    expect: compiler-crash
    cases: [language/handles.constant*]
  - reason: >-
      glslang cannot index an element of an array of structured buffers.
    when: { compiler: portable }
    expect: compile-error
    cases: [resources/buffers*, language/rules/descriptor-heap.*]
  - reason: >-
      glslang gives EvaluateAttributeSnapped a copy of the input struct's member, where SPIR-V needs the input itself.
    when: { compiler: portable }
    expect: compile-error
    cases: [hazards/interpolate-at.intrinsic*]
  - reason: >-
      glslang leaves Flat off a pixel shader's SubgroupSize and SubgroupLocalInvocationId, and shaderc then refuses
      its own module.
    when: { compiler: portable }
    expect: compile-error
    cases: [reports/subgroup-builtins-in-pixel*, subgroup/intrinsics.pixel*, subgroup/quads.pixel*,
            subgroup/lanes.intrinsic.pixel*]
  - reason: >-
      glslang compiles WavePrefixSum to an inclusive scan. It must leave out the lane's own value.
    when: { compiler: portable }
    expect: mismatch
    cases: [subgroup/lanes.intrinsic.compute*, subgroup/intrinsics.compute*, subgroup/intrinsics-by-size.compute.*]
  - reason: >-
      shaderc removes an SV_SampleIndex that is never read, although declaring it is what turns sample shading on.
    when: { compiler: portable }
    expect: mismatch
    cases: [pixel/sample-shading.declaration*]
  - reason: >-
      glslang names a buffer's counter `found@count`, where DXC has `counter.var.found`, so the case cannot bind it.
    when: { compiler: portable }
    expect: interface
    cases: [resources/append*]
