about: In Direct3D's layout, a member may use the rest of a row-major matrix's last register.
include: [../_operands.yaml]
flags: ["-fvk-use-dx-layout"]
shaders:
  compute: { hlsl: member-after-matrix.hlsl }
buffers:
  seen: { count: 4 }
  constants:
    data:
      rows: [[1, 2, 3], [4, 5, 6]]
      after_rows: 7
      several: [[[8, 9], [10, 11]], [[12, 13], [14, 15]]]
      after_several: [16, 17]
