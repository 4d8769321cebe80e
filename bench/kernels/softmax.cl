// also: BUILT_IN_REDUCE

__attribute__((intel_reqd_sub_group_size(32))) KERNEL softmax(global const float* in,
                                                              global float* out, int rows,
                                                              int columns) {
  INDEX row = get_group_id(0) * get_num_sub_groups() + get_sub_group_id();
  INDEX lane = get_sub_group_local_id();
  if (row >= rows) return;
  in += row * columns;
  out += row * columns;

  float largest = -INFINITY;
  for (INDEX j = lane; j < columns; j += 32) largest = fmax(largest, in[j]);
#ifdef BUILT_IN_REDUCE
  largest = sub_group_reduce_max(largest);
#else
  for (int offset = 16; offset > 0; offset >>= 1)
    largest = fmax(largest, sub_group_shuffle_xor(largest, offset));
#endif

  float sum = 0.0f;
  for (INDEX j = lane; j < columns; j += 32) sum += exp(in[j] - largest);
#ifdef BUILT_IN_REDUCE
  sum = sub_group_reduce_add(sum);
#else
  for (int offset = 16; offset > 0; offset >>= 1) sum += sub_group_shuffle_xor(sum, offset);
#endif

  for (INDEX j = lane; j < columns; j += 32) out[j] = exp(in[j] - largest) / sum;
}
