golden_version: 1
derivation: >-
  Whichever lanes are active, their ranks are 0 to count - 1, and each operation's result follows from that. So every
  difference is zero.
results:
  seen:
    all: { count: 0, sum: 0, prefix_sum: 0, lowest: 0, highest: 0, first: 0, elected: 0, read: 0, parity: 0, votes: 0 }
