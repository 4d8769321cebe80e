KERNEL alignment(global const uchar* first, global const uchar* second, global int* distances) {
  local int table[65][66];
  INDEX t = get_local_id(0), start = get_group_id(0) * 64;
  table[0][t] = t;
  table[t + 1][0] = t + 1;
  if (t == 0) table[0][64] = 64;
  uchar letter = first[start + t];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int diagonal = 0; diagonal < 127; diagonal++) {
    int column = diagonal - t;
    if (column >= 0 && column < 64) {
      int kept = table[t][column] + (letter != second[start + column]);
      table[t + 1][column + 1] = min(kept, min(table[t][column + 1], table[t + 1][column]) + 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) distances[get_group_id(0)] = table[64][64];
}
