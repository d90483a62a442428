about: The checks of intrinsics.yaml hold at each subgroup size.
include: [intrinsics.yaml, _sizes.yaml]
axes:
  stage: [compute]
