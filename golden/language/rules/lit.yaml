golden_version: 1
derivation: >-
  Ambient is 1, diffuse is n.l, and specular is n.h to the power m, as in DXIL: 0.5^3.
results:
  seen: [[1, 0.5, 0.125, 1]]
