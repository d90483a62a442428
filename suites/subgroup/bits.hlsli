// The 128-bit mask whose lowest `count` bits are set.
uint4 LowBits(uint count) {
  uint4 bits;
  for (uint word = 0; word < 4; ++word) {
    uint inWord = min(count, 32 * word + 32) - min(count, 32 * word);
    bits[word] = inWord == 32 ? ~0u : (1u << (inWord & 31)) - 1;
  }
  return bits;
}

uint CountBits(uint4 bits) {
  uint4 counts = countbits(bits);
  return counts.x + counts.y + counts.z + counts.w;
}
