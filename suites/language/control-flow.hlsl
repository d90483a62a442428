#include "_operands.hlsli"

struct Seen {
  int2 early_returns;
  int4 fallthrough;
  int continue_in_switch, do_while, short_circuit, calls;
  int3 static_local;
};
RWStructuredBuffer<Seen> seen;

int FirstProductOver(int limit) {
  for (int i = 1; i < 4; ++i)
    for (int j = 1; j < 4; ++j)
      switch (j) {
      case 2: break;
      default: if (i * j > limit) return 10 * i + j;
      }
  return -1;
}

int Fall(int x) {
  int sum = 0;
  switch (x) {
  case 0: sum += 1;
  default: sum += 10;
  case 2:
  case 3: sum += 100; break;
  case 4: sum += 1000;
  }
  return sum;
}

static int calls;
bool Counted(bool value) { ++calls; return value; }

int Next() { static int ticket = N(5); return ticket++; }

[numthreads(1, 1, 1)]
void main() {
  Seen s;
  s.early_returns = int2(FirstProductOver(N(3)), FirstProductOver(N(3) * 3));
  s.fallthrough = int4(Fall(N(0)), Fall(N(1)), Fall(N(3)), Fall(N(4)));

  s.continue_in_switch = 0;
  for (int i = 0; i < N(5); i++) {
    switch (i) {
    case 1: continue;
    case 3: break;
    default: s.continue_in_switch += 100;
    }
    s.continue_in_switch += i;
  }

  int k = N(0);
  s.do_while = 0;
  do {
    if (k == 1) continue;
    s.do_while += 5;
  } while (++k < 3);

  s.short_circuit = int(Counted(N(0) != 0) && Counted(true)) +
                    2 * int(Counted(N(1) != 0) || Counted(true)) +
                    (N(1) != 0 ? 4 : int(Counted(true)));
  s.calls = calls;

  s.static_local.x = Next();
  s.static_local.y = Next();
  s.static_local.z = Next();
  seen[0] = s;
}
