about: WorkgroupId and GlobalInvocationId start at the base of the dispatch.
include: [ids.yaml]
axes:
  stage:
    compute: { dispatch: { base: [3, 1, 1], groups: [2, 3, 2] } }
  form: [semantic, ext]
