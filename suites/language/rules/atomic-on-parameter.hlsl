#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

struct Counter { int n; void Add() { InterlockedAdd(n, 2); } };
groupshared Counter counter;
void Add(inout int cell) { InterlockedAdd(cell, 1); }
int AddThrough(inout Counter passed) { Add(passed.n); passed.Add(); return counter.n; }

[numthreads(1, 1, 1)]
void main() {
  counter.n = N(4);
  seen[0] = AddThrough(counter);
  seen[1] = counter.n;
}
