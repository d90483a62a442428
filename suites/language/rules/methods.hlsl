#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

struct Base {
  int value;
  void Add(int step = 2) { value += step; }
};
struct Derived : Base {
  int extra;
  int Total() { Add(); return value + extra; }
  Derived operator+(Derived other) {
    Derived sum = {value + other.value, extra + other.extra};
    return sum;
  }
};

[numthreads(1, 1, 1)]
void main() {
  Derived pair[2] = {N(1), 10, 2, 20};
  seen[0] = pair[N(1)].Total();
  seen[1] = pair[1].value;
  seen[2] = (pair[0] + pair[1]).extra;
}
