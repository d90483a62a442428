about: A shader call may regroup invocations, so the subgroup builtins are loaded again after it.
proves: [SubgroupSize/raygen/in, SubgroupLocalInvocationId/raygen/in]
source: { hlsl: volatile-subgroup-builtins.hlsl, glsl: volatile-subgroup-builtins.glsl, library: true }
shader_model: "6.3"
shaders:
  raygen: { entry: RayMain }
  callable: { entry: Callee }
buffers:
  Results: { count: 64 }
trace: { size: [64, 1, 1] }
expect:
  Results: exact
