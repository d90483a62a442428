about: DrawIndex counts the records of a multi-draw, in whichever of the two stages comes first.
proves: [DrawIndex/$stage/in]
include: [../_shared/probe.yaml]
source: { hlsl: draw-index.hlsl, glsl: draw-index.glsl }
defines: { THREADS_X: 1 }
axes:
  stage: [amplification, mesh]
  form:
    attribute: { compiler_needs: [builtin-attribute] }
    ext: { compiler_needs: [inline-builtins] }
  records:
    default: { draw: [{ groups: [2, 1, 1] }, { groups: [3, 1, 1] }, { groups: [1, 1, 1] }] }
indirect: true
buffers:
  seen: { count: 9 }
expect:
  seen: exact
