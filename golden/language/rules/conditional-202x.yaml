golden_version: 1
derivation: >-
  The wider type wins, so the negative operand stays negative. Other operators keep HLSL's rule.
results:
  seen: [1, 0, 0]
