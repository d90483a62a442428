about: An element of `ResourceDescriptorHeap` is the resource at that index.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: descriptor-heap.hlsl }
compiler_needs: [descriptor-heaps]
shader_model: "6.6"
buffers:
  seen: { count: 2 }
  ten: { data: [10] }
  twenty: { data: [20] }
bind:
  ResourceDescriptorHeap: [ten, twenty]
