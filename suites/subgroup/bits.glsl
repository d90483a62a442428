// The twin of bits.hlsli.
#extension GL_KHR_shader_subgroup_ballot : require

uvec4 lowBits(uint count) {
  uvec4 bits;
  for (uint word = 0; word < 4; ++word) {
    uint inWord = min(count, 32 * word + 32) - min(count, 32 * word);
    bits[word] = inWord == 32 ? ~0u : (1u << (inWord & 31)) - 1;
  }
  return bits;
}

uint countBits(uvec4 bits) {
  uvec4 counts = bitCount(bits);
  return counts.x + counts.y + counts.z + counts.w;
}
