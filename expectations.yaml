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
      FindSMsb of a float that was converted to an integer is too high by one for a negative power of two. It must give
      the highest 0 bit of a negative number (GLSL.std.450, FindSMsb).
    when: { driver: llvmpipe, from: 26, below: 27 }
    expect: mismatch
    cases: [hazards/highest-bit-of-float*]
  - reason: >-
      A store runs on the side of a branch that is not taken, where that side leaves a loop and the other holds a loop of
      its own. Only the label that the condition selects is branched to (SPIR-V, OpBranchConditional).
    when: { driver: llvmpipe, from: 26, below: 27 }
    expect: mismatch
    cases: [hazards/break-beside-loop*]
  - reason: &fall-through >-
      Nothing after a loop is stored, where a case of a switch in it falls through to one that continues the loop.
      Both branches are allowed (SPIR-V, "Rules for Structured Control-flow Constructs").
    when: { driver: llvmpipe, from: 26, below: 27, compiler: hlslc }
    expect: mismatch
    cases: [hazards/fall-through-in-loop*]
  - reason: *fall-through
    when: { driver: llvmpipe, from: 26, below: 27, compiler: shaderc }
    expect: mismatch
    cases: [hazards/fall-through-in-loop*]
  - reason: *fall-through
    when: { driver: llvmpipe, from: 26, below: 27, compiler: portable }
    expect: mismatch
    cases: [hazards/fall-through-in-loop*]
  - reason: *fall-through
    when: { driver: llvmpipe, from: 26, below: 27, compiler: dxc }
    expect: mismatch
    cases: [hazards/fall-through-in-loop]
  - reason: &demoted-store >-
      An invocation that is demoted in a loop still stores to a buffer after the loop. Its stores must have no effect
      (SPIR-V, OpDemoteToHelperInvocation).
    when: { driver: swiftshader, compiler: hlslc }
    expect: mismatch
    cases: [hazards/discard-in-loop*]
  - reason: *demoted-store
    when: { driver: swiftshader, compiler: shaderc }
    expect: mismatch
    cases: [hazards/discard-in-loop*]
  - reason: *demoted-store
    when: { driver: swiftshader, compiler: portable-hlslc }
    expect: mismatch
    cases: [hazards/discard-in-loop*]
  - reason: *demoted-store
    when: { driver: swiftshader, compiler: dxc }
    expect: mismatch
    cases: [hazards/discard-in-loop*]
  - reason: &load-in-loop >-
      A value that was loaded in a loop is lost in the invocations that leave the loop before others. A result keeps the
      value that its own invocation last gave it (SPIR-V, "Static Single Assignment").
    when: { driver: swiftshader }
    expect: mismatch
    cases: [hazards/load-in-divergent-loop*]
  - reason: *load-in-loop
    when: { driver: llvmpipe, from: 22, below: 23, compiler: hlslc }
    expect: mismatch
    cases: [hazards/load-in-divergent-loop.O0]
  - reason: *load-in-loop
    when: { driver: llvmpipe, from: 22, below: 23, compiler: shaderc }
    expect: mismatch
    cases: [hazards/load-in-divergent-loop*]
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
  - reason: The driver ends a loop after 65,535 turns. Vulkan puts no bound on a loop that ends.
    when: { driver: llvmpipe, from: 22, below: 23 }
    expect: mismatch
    cases: [hazards/long-loop*]
  - reason: >-
      The driver folds x + 0 to x and x * 0 to 0 under SignedZeroInfNanPreserve, which forbids optimisations that
      assume no signed zeros, infinities or NaN.
    when: { driver: llvmpipe, from: 22, below: 23, compiler: hlslc }
    expect: mismatch
    cases: [modes/special-values*]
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
  - reason: >-
      A Volatile HelperInvocation stays false after OpDemoteToHelperInvocation. A demoted invocation is a helper, and the
      builtin must then be true (Vulkan, "Helper Invocations").
    when: { driver: swiftshader }
    expect: mismatch
    cases: [hazards/helper-around-discard*, reports/helper-after-discard*]
  - reason: >-
      The driver crashes on InterpolateAtOffset of an element of ClipDistance. A valid module must not crash it.
    when: { driver: swiftshader }
    expect: crash
    cases: [hazards/interpolate-clip-distance*]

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
  - reason: glslang gives a compute shader with derivatives no derivative group, and shaderc then refuses its own module.
    when: { compiler: portable }
    expect: compile-error
    cases: [modes/derivative-groups.*]
  - reason: glslang has no equivalent of -Gis, so its module lacks SignedZeroInfNanPreserve.
    when: { compiler: portable }
    expect: interface
    cases: [modes/special-values*]
  - reason: >-
      glslang has no RaytracingAccelerationStructure.
    when: { compiler: portable }
    expect: compile-error
    cases: [resources/ray-query*]
  - reason: >-
      glslang can neither convert to uint64_t nor read a literal that ends in ull.
    when: { compiler: portable }
    expect: compile-error
    cases: [language/rules/byte-address-layout.*, language/rules/wide-bits.*, language/rules/overload-rank.*.O0]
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
    cases: [language/rules/byte-address-layout.constant*]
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
  - reason: glslang's module has no DenormPreserve.
    when: { compiler: portable }
    expect: mismatch
    cases: [modes/denormals.kept*]
  - reason: glslang's module has no PostDepthCoverage.
    when: { compiler: portable }
    expect: mismatch
    cases: [modes/post-depth-coverage*]
  - reason: glslang's module lacks the Index, the Invariant or the MaximallyReconvergesKHR that the source asks for.
    when: { compiler: portable }
    expect: interface
    cases: [modes/dual-sources*, modes/invariant*, modes/reconvergence*]
  - reason: glslang gives two outputs of the tessellation shaders one location.
    when: { compiler: portable }
    expect: compile-error
    cases: [modes/patch*]
  - reason: glslang has no GetAttributeAtVertex.
    when: { compiler: portable }
    expect: compile-error
    cases: [modes/per-vertex*]

  - reason: Portable HLSL has no word for a pixel shader's per-primitive input. Direct3D needs none, and Vulkan does.
    when: { compiler: portable-hlslc }
    expect: validation
    cases: [modes/per-primitive*]

  # The faults of DXC 1.8, with spirv-val and the validation layer on.
  - reason: >-
      The optimiser merges two loads of HelperInvocation across a discard. The variable is Volatile,
      and must be read again (SPIR-V, Volatile).
    when: { compiler: dxc }
    expect: mismatch
    cases: [hazards/helper-around-discard, reports/helper-after-discard]
  - reason: >-
      The optimiser removes an SV_SampleIndex that is never read, although declaring it turns sample
      shading on (Vulkan, "Sample Shading").
    when: { compiler: dxc }
    expect: mismatch
    cases: [pixel/sample-shading.declaration]
  - reason: >-
      An `out` or `inout` argument is passed by address. HLSL copies it in and out, as DXC's DXIL
      does.
    when: { compiler: dxc }
    expect: mismatch
    cases:
      - hazards/output-arguments*
      - language/rules/copy-in-and-out.*
      - language/rules/copy-out-order.*
  - reason: >-
      `row_major` in the type of a byte-address Load or Store is ignored. It counts in DXC's DXIL.
    when: { compiler: dxc }
    expect: mismatch
    cases: [language/rules/byte-address-order.*]
  - reason: >-
      The patch constant function sees what the main function did to a static. In DXC's DXIL the two
      run apart.
    when: { compiler: dxc }
    expect: mismatch
    cases: [language/rules/patch-statics*]
  - reason: >-
      The specular term of `lit` is a product. In DXC's DXIL it is a power.
    when: { compiler: dxc }
    expect: mismatch
    cases: [language/rules/lit.*]
  - reason: >-
      The last two sums of `msad4` are not those of Direct3D's definition.
    when: { compiler: dxc }
    expect: mismatch
    cases: [language/rules/msad4.*]
  - reason: >-
      A constant shift by 33 does not use its count's low five bits, as the same shift does at run
      time.
    when: { compiler: dxc }
    expect: mismatch
    cases: [language/rules/long-shift.constant*]
  - reason: >-
      Where the optimiser folds the 8-bit packing intrinsics, their results differ from those at run
      time.
    when: { compiler: dxc }
    expect: mismatch
    cases: [language/rules/packed-bytes.constant]
  - reason: >-
      A static const member of a recursive template reads as 0, and not as its initialiser.
    when: { compiler: dxc }
    expect: mismatch
    cases: [language/rules/templates.*]
  - reason: >-
      DXC crashes on local variables that hold structured buffers.
    when: { compiler: dxc }
    expect: compiler-crash
    cases: [language/rules/resource-variables.*]
  - reason: >-
      AddUint64 is not implemented for SPIR-V, although DXIL has it.
    when: { compiler: dxc }
    expect: compile-error
    cases: [language/rules/add-uint64.*]
  - reason: >-
      `isfinite` of a vector gives OpIsNan a result that is not Boolean, and DXC refuses its own
      module.
    when: { compiler: dxc }
    expect: compile-error
    cases: [language/rules/finite-vector.loaded*]
  - reason: >-
      A `bool` bitfield gives OpBitFieldInsert a base that is not an integer, and DXC refuses its
      own module (VUID-StandaloneSpirv-Base-04781).
    when: { compiler: dxc }
    expect: compile-error
    cases: [language/rules/bitfield-sharing.*]
  - reason: >-
      With -fvk-use-dx-layout a member overlaps the row-major matrix before it, and DXC refuses its
      own module (Vulkan, "Offset and Stride Assignment").
    when: { compiler: dxc }
    expect: compile-error
    cases: [language/rules/member-after-matrix.*]
  - reason: >-
      A vk::ext_reference to a varying is one to a copy, and DXC refuses its own module.
      InterpolateAtOffset needs the input itself (GLSL.std.450).
    when: { compiler: dxc }
    expect: compile-error
    cases: [hazards/interpolate-at.reference*]
  - reason: >-
      A rasteriser-ordered view gets no interlock capability, and DXC refuses its own module
      (SPV_EXT_fragment_shader_interlock).
    when: { compiler: dxc }
    expect: compile-error
    cases: [modes/interlock*]
  - reason: >-
      DXC's own validator refuses a mesh shader's PrimitiveShadingRateKHR for being an array over
      the primitives, which it must be.
    when: { compiler: dxc }
    expect: compile-error
    cases: [raster/shading-rate.mesh.*]
  - reason: >-
      WorkgroupSize becomes a variable, and DXC refuses its own module. It must be a constant
      (VUID-WorkgroupSize-WorkgroupSize-04426).
    when: { compiler: dxc }
    expect: compile-error
    cases: [workgroup/workgroup-size.*]
  - reason: >-
      One builtin cannot be declared as both an input and an output, although Vulkan has both.
    when: { compiler: dxc }
    expect: compile-error
    cases: [reports/ext-builtin-in-and-out*]
  - reason: >-
      SV_CullPrimitive is not an array of Booleans (VUID-CullPrimitiveEXT-CullPrimitiveEXT-07036).
    when: { compiler: dxc }
    expect: invalid-module
    cases: [mesh/cull-primitive.*.semantic*, reports/mesh-per-primitive*]
  - reason: >-
      A mesh shader's vk::ext_builtin_output lacks PerPrimitiveEXT, and vk::ext_decorate cannot add
      it (VUID-Layer-Layer-07039 and its kin).
    when: { compiler: dxc }
    expect: invalid-module
    cases:
      - mesh/cull-primitive.*.ext*
      - raster/layer.mesh.ext*
      - raster/primitive-id.written.mesh.ext*
      - raster/viewport-index.mesh.ext*
  - reason: >-
      An inline InvocationId and the SV_OutputControlPointID that DXC requires become two variables
      (VUID-StandaloneSpirv-OpEntryPoint-09658).
    when: { compiler: dxc }
    expect: invalid-module
    cases: [tessellation/patch-ids.ext*]
  - reason: >-
      SV_StencilRef does not declare the execution mode StencilRefReplacingEXT, which Vulkan
      requires of a shader that writes FragStencilRefEXT.
    when: { compiler: dxc }
    expect: broken-rule
    cases: [pixel/stencil-ref.semantic*]
  - reason: >-
      Every stream's Append is a plain OpEmitVertex, and no output has Stream, so the vertices of the second stream
      are rasterised too (SPIR-V, OpEmitStreamVertex).
    when: { compiler: dxc }
    expect: interface
    cases: [geometry/streams*]
  - reason: >-
      The derivatives of a compute shader become 0xdeadbeef, although shader model 6.6 allows them.
    when: { compiler: dxc }
    expect: mismatch
    cases: [modes/derivative-groups.*]
  - reason: >-
      DispatchMesh does not give its payload to OpEmitMeshTasksEXT
      (VUID-RuntimeSpirv-MeshEXT-10883).
    when: { compiler: dxc }
    expect: validation
    cases: [mesh/payload*]
  - reason: >-
      The entry points of a library are numbered as one, so a vertex shader's output and a pixel
      shader's input have different locations (VUID-RuntimeSpirv-OpEntryPoint-08743).
    when: { compiler: dxc }
    expect: validation
    cases: [reports/several-entry-points*]

  # The faults of Slang 2026.12, likewise.
  - reason: >-
      An SV_SampleIndex that is never read is removed, although declaring it turns sample shading on
      (Vulkan, "Sample Shading").
    when: { compiler: slangc }
    expect: mismatch
    cases: [pixel/sample-shading.declaration*]
  - reason: >-
      The targets in an `out` struct are numbered in their order, and not by their SV_Target
      indices.
    when: { compiler: slangc }
    expect: mismatch
    cases: [reports/targets-out-of-order*]
  - reason: >-
      One variable given as two `inout` arguments is passed by address. HLSL copies them in and out.
    when: { compiler: slangc }
    expect: mismatch
    cases: [language/rules/copy-out-order.*]
  - reason: >-
      A constant shift by 33 does not use its count's low five bits, as the same shift does at run
      time.
    when: { compiler: slangc }
    expect: mismatch
    cases: [language/rules/long-shift.constant*]
  - reason: >-
      Slang crashes on the intrinsic `dst`.
    when: { compiler: slangc }
    expect: compiler-crash
    cases: [language/rules/dst.*]
  - reason: >-
      EvaluateAttributeSnapped of a parameter, in a called function, is an internal error.
    when: { compiler: slangc }
    expect: compile-error
    cases: [hazards/interpolate-at.intrinsic*]
  - reason: >-
      A local array of structured buffers becomes a variable that holds pointers, which logical
      addressing forbids (SPIR-V, "Universal Validation Rules").
    when: { compiler: slangc }
    expect: invalid-module
    cases: [language/rules/resource-variables.*]
  - reason: >-
      With -fvk-use-dx-layout a member overlaps the row-major matrix before it (Vulkan, "Offset and
      Stride Assignment").
    when: { compiler: slangc }
    expect: invalid-module
    cases: [language/rules/member-after-matrix.*]
  - reason: >-
      A user's patch constant has the location of a control point's output
      (VUID-StandaloneSpirv-OpEntryPoint-08722).
    when: { compiler: slangc }
    expect: invalid-module
    cases: [language/rules/patch-statics*, modes/patch*, tessellation/levels.semantic*]
  - reason: >-
      A `sample` input does not declare the capability SampleRateShading (SPIR-V, Decoration).
    when: { compiler: slangc }
    expect: invalid-module
    cases: [modes/sampling.sample*]
  - reason: >-
      Layer in a vertex or domain shader does not declare ShaderViewportIndexLayerEXT
      (VUID-Layer-Layer-04273).
    when: { compiler: slangc }
    expect: invalid-module
    cases: [raster/layer.domain.semantic*, raster/layer.vertex.semantic*]
  - reason: >-
      ViewportIndex declares the capability ShaderViewportIndex of SPIR-V 1.5, in a module of 1.3.
    when: { compiler: slangc }
    expect: invalid-module
    cases:
      - raster/viewport-index.domain.semantic*
      - raster/viewport-index.geometry.semantic*
      - raster/viewport-index.vertex.semantic*
      - reports/layer-viewport-from-vertex
      - reports/layer-viewport-from-vertex.O0
  - reason: >-
      The counter of an append buffer with a `register` has no descriptor set
      (VUID-StandaloneSpirv-UniformConstant-06677).
    when: { compiler: slangc }
    expect: invalid-module
    cases: [resources/append*]
  - reason: >-
      A pixel shader's subgroup inputs lack Flat (VUID-StandaloneSpirv-Flat-04744).
    when: { compiler: slangc }
    expect: invalid-module
    cases: [subgroup/intrinsics.pixel*, subgroup/lanes.intrinsic.pixel*, subgroup/quads.pixel*]
  - reason: >-
      RayTmaxKHR in an intersection shader lacks Volatile
      (VUID-StandaloneSpirv-VulkanMemoryModel-04678).
    when: { compiler: slangc }
    expect: broken-rule
    cases:
      - hazards/t-max-around-report.intersection.intrinsic*
      - ray/t-max.open.intersection.intrinsic*
  - reason: >-
      The subgroup's size and lane lack Volatile in the ray stages where they can change
      (VUID-StandaloneSpirv-VulkanMemoryModel-04678).
    when: { compiler: slangc }
    expect: broken-rule
    cases:
      - reports/volatile-subgroup-builtins*
      - subgroup/*intrinsic*.callable*
      - subgroup/*intrinsic*.closesthit*
      - subgroup/*intrinsic*.intersection*
      - subgroup/*intrinsic*.miss*
      - subgroup/*intrinsic*.raygen*
  - reason: >-
      SV_StencilRef does not declare the execution mode StencilRefReplacingEXT, which Vulkan
      requires of a shader that writes FragStencilRefEXT.
    when: { compiler: slangc }
    expect: broken-rule
    cases: [pixel/stencil-ref.semantic*]
  - reason: >-
      A domain shader always declares SpacingEqual, whatever the hull shader's partitioning
      (VUID-vkCmdDraw-OpExecutionMode-12241).
    when: { compiler: slangc }
    expect: validation
    cases: [modes/spacing.even*, modes/spacing.odd*]
  - reason: The sums of `msad4` are not those of Direct3D's definition.
    when: { compiler: slangc }
    expect: mismatch
    cases: [language/rules/msad4.*]
