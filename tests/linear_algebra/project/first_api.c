// cublas.h, from C.
#include <cublas.h>
#include <stdio.h>

int main(void) {
  float host[4] = {1, 2, 3, 4}, *a, *b;
  cublasInit();
  cublasAlloc(4, sizeof *a, (void**)&a), cublasAlloc(4, sizeof *b, (void**)&b);
  cublasSetMatrix(2, 2, sizeof *a, host, 2, a, 2);
  cublasSgemm('t', 'N', 2, 2, 2, 2.f, a, 2, a, 2, 0.f, b, 2);
  cublasStrmm('l', 'u', 'n', 'n', 2, 2, 1.f, a, 2, b, 2);
  cublasStatus before = cublasGetError();
  cublasSgemm('x', 'N', 2, 2, 2, 2.f, a, 2, a, 2, 0.f, b, 2);
  cublasStatus after = cublasGetError();
  cublasGetVector(2, sizeof *b, b, 2, host, 1);
  printf("%g %g, statuses %d %d\n", host[0], host[1], before, after);
  return cublasShutdown();
}
