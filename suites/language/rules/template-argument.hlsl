#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

template <typename T> struct Box { T value; };
template <template <typename> class C> int Make() { C<int> made = {N(3)}; return made.value; }
template <template <typename> class C, typename T> T Open(C<T> box) { return box.value; }

[numthreads(1, 1, 1)]
void main() {
  Box<int> box = {N(4)};
  seen[0] = Make<Box>();
  seen[1] = Open(box);
}
