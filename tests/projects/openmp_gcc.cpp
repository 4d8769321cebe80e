#include <omp.h>

int threadSeenByGcc() { return omp_get_thread_num(); }

void countByGcc(int& named, int& unnamed) {
#pragma omp critical(counter)
  named++;
#pragma omp critical
  unnamed++;
}
