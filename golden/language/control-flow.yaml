golden_version: 1
derivation: >-
  From HLSL 2021's rules. The first product over 3 that skips j = 2 is 2 * 3, and none is over 9. Cases fall through in
  source order, default included. The loop adds 100 for i = 0, 2 and 4, and i unless it is 1. `continue` in a do loop runs
  the test. Each of && and || evaluates only its left operand here.
  A static local is initialised once.
results:
  seen:
    - early_returns: [23, -1]
      fallthrough: [111, 110, 100, 1000]
      continue_in_switch: 309
      do_while: 10
      short_circuit: 6
      calls: 2
      static_local: [5, 6, 7]
