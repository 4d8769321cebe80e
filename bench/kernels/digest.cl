uint rotated(uint x, int by) { return x << by | x >> (32 - by); }

KERNEL digest(global const uint* messages, global uint* digests, int n) {
  INDEX i = get_global_id(0);
  if (i >= n) return;
  uint words[16], a = 1, b = 2, c = 3, d = 4;
  for (int k = 0; k < 16; k++) words[k] = messages[16 * i + k];
  for (int round = 0; round < 4; round++) {
    for (int k = 0; k < 16; k++) {
      uint mixed = b + rotated(a + ((b & c) | (~b & d)) + words[k] + round, 3 + k);
      a = d, d = c, c = b, b = mixed;
    }
  }
  digests[i] = (a ^ b ^ c ^ d) >> 1;
}
