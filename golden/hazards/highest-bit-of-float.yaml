golden_version: 2
derivation: FindSMsb gives the highest 0 bit of a negative number, and -1 where there is none. -8 is ...11000, and -5 is ...11011.
results:
  seen: [-1, 2, 2, 3]
