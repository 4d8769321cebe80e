// Looks keys up in a half-full hash table with linear probing. An empty slot holds 0.
__global__ void probing(const unsigned* table, const unsigned* keys, int* slots, int bits, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned key = keys[i], slot = key * 2654435761u >> (32 - bits);
  while (table[slot] != key && table[slot] != 0) slot = (slot + 1) & ((1u << bits) - 1);
  slots[i] = slot;
}
