about: An append buffer's counter starts where the case says, and its elements arrive in any order.
shaders:
  compute: { hlsl: append.hlsl }
buffers:
  found: { count: 6, counter: 1 }
dispatch: { groups: [2, 1, 1] }
expect:
  found: set
  found.counter: exact
no_twin: GLSL has no counters, and cannot give a buffer the name that HLSL gives one.
