KERNEL frontier(global const int* starts, global const int* targets, global const int* levels,
                global int* arrivals, int level, int n) {
  INDEX vertex = get_global_id(0);
  if (vertex >= n || levels[vertex] != level) return;
  for (int edge = starts[vertex]; edge < starts[vertex + 1]; edge++) {
    int target = targets[edge];
    if (levels[target] > level) atomic_add(&arrivals[target], 1);
  }
}
