about: The checks of groups.yaml hold at each subgroup size.
include: [groups.yaml, _sizes.yaml]
axes:
  stage: [compute]
  form: [ext]
