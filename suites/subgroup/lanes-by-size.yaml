about: The checks of lanes.yaml hold at each subgroup size.
include: [lanes.yaml, _sizes.yaml]
axes:
  stage: [pixel, compute, amplification, mesh]
  form: [ext]
