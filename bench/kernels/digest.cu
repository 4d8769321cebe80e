// A hash of each message of 16 words, in rounds of additions and rotations.
__device__ unsigned rotated(unsigned x, int by) { return x << by | x >> (32 - by); }

__global__ void digest(const unsigned* messages, unsigned* digests, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned words[16], a = 1, b = 2, c = 3, d = 4;
  for (int k = 0; k < 16; k++) words[k] = messages[16 * i + k];
  for (int round = 0; round < 4; round++) {
    for (int k = 0; k < 16; k++) {
      unsigned mixed = b + rotated(a + ((b & c) | (~b & d)) + words[k] + round, 3 + k);
      a = d, d = c, c = b, b = mixed;
    }
  }
  digests[i] = (a ^ b ^ c ^ d) >> 1;
}
