KERNEL probing(global const uint* table, global const uint* keys, global int* slots, int bits,
               int n) {
  INDEX i = get_global_id(0);
  if (i >= n) return;
  uint key = keys[i], slot = key * 2654435761u >> (32 - bits);
  while (table[slot] != key && table[slot] != 0) slot = (slot + 1) & ((1u << bits) - 1);
  slots[i] = slot;
}
