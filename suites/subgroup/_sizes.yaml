# Each subgroup size that a pipeline can require, and SPIR-V 1.6, where the size may vary.
axes:
  size:
    "4": { shaders: { probed: { subgroup_size: 4 } }, push_constants: { least: 4, most: 4 } }
    "8": { shaders: { probed: { subgroup_size: 8 } }, push_constants: { least: 8, most: 8 } }
    "16": { shaders: { probed: { subgroup_size: 16 } }, push_constants: { least: 16, most: 16 } }
    "32": { shaders: { probed: { subgroup_size: 32 } }, push_constants: { least: 32, most: 32 } }
    "64": { shaders: { probed: { subgroup_size: 64 } }, push_constants: { least: 64, most: 64 } }
    "128": { shaders: { probed: { subgroup_size: 128 } }, push_constants: { least: 128, most: 128 } }
    varying: { vulkan: "1.3", push_constants: { least: $minSubgroupSize, most: $maxSubgroupSize } }
