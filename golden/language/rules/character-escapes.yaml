golden_version: 1
derivation: >-
  Hexadecimal 41 and octal 101 are 65, and a char is signed. The others are their ASCII codes.
results:
  seen: [[65, 65, 7, 11], [8, 12, -1, 92]]
