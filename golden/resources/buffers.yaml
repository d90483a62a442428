golden_version: 1
derivation: >-
  The items are copied in reverse, and loads and stores keep every value. The sums are 0.5 + 3 + 40, 3 * 20 + 100, 1 -
  0 and 5 + 600.
results:
  copied: [{ id: 8, at: [.inf, -0.0, .nan] }, { id: -7, at: [1, 2, 3] }, poison]
  sums: [43.5, 160, 1, 605]
