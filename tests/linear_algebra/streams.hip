// Stream order, graphs and bad input, through HIP's names. It prints each failed check, then
// "done".
#include <hipblas/hipblas.h>
#include <hipblaslt/hipblaslt.h>
#include <hipsolver/hipsolver.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(...) \
  if (!(__VA_ARGS__)) printf("line %d: %s\n", __LINE__, #__VA_ARGS__)

const hipblasOperation_t N = HIPBLAS_OP_N;

struct Data {
  double a[4] = {2, 0, 0, 4}, b[4] = {1, 2, 3, 4}, c[4] = {}, dot = 0;
  hipblasHalf half[3] = {0x4000, 0x4200, 0};
  int pivots[2], info = 9;
};

static void keepsOrder(hipblasHandle_t blas, hipStream_t stream, Data* d) {
  double alpha = 3, zero = 0;
  auto slowly = [](void* d) { usleep(20000), ((Data*)d)->b[0] = 10; };
  hipLaunchHostFunc(stream, slowly, d);
  CHECK(!hipblasDgemm(blas, N, N, 2, 2, 2, &alpha, d->a, 2, d->b, 2, &zero, d->c, 2));
  alpha = 1;  // The call has taken its value already.
  CHECK(
      !hipblasDtrsv(blas, HIPBLAS_FILL_MODE_LOWER, N, HIPBLAS_DIAG_NON_UNIT, 2, d->a, 2, d->c, 1));
  double sum = 0;
  CHECK(!hipblasDasum(blas, 4, d->c, 1, &sum) && sum == 30 + 6 + 18 + 48);
}

static void isCaptured(hipblasHandle_t blas, hipStream_t stream, Data* d, bool isStaged) {
  hipGraph_t graph;
  hipGraphExec_t executable;
  double one = 1;
  hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal);
  CHECK(!hipblasDgemm(blas, N, N, 2, 2, 2, &one, d->a, 2, d->b, 2, &one, d->c, 2));
  hipblasStatus_t status = hipblasDger(blas, 1, 1, &one, d->a, 1, d->a, 1, d->c + 3, 1);
  CHECK(status == (isStaged ? HIPBLAS_STATUS_NOT_SUPPORTED : HIPBLAS_STATUS_SUCCESS));
  hipblasSetPointerMode(blas, HIPBLAS_POINTER_MODE_DEVICE);
  CHECK(!hipblasDdot(blas, 2, d->c, 1, d->b, 1, &d->dot));
  hipblasSetPointerMode(blas, HIPBLAS_POINTER_MODE_HOST);
  CHECK(!hipStreamEndCapture(stream, &graph) && !hipGraphInstantiate(&executable, graph, 0, 0, 0));
  hipGraphDestroy(graph);
  one = 0;
  CHECK(d->c[0] == 0);
  hipGraphLaunch(executable, stream), hipGraphLaunch(executable, stream);
  hipGraphExecDestroy(executable);
  hipStreamSynchronize(stream);
  CHECK(d->dot == 4 * 1 + 16 * 2 && d->c[3] == (isStaged ? 32 : 40));
}

static void refusesBadInput(hipblasHandle_t blas, Data* d) {
  const hipblasStatus_t invalid = HIPBLAS_STATUS_INVALID_VALUE;
  double one = 1, *a = d->a, *c = d->c;
  CHECK(hipblasDgemm(blas, N, N, -1, 2, 2, &one, a, 2, a, 2, &one, c, 2) == invalid);
  CHECK(hipblasDgemm(blas, N, N, 2, 2, 2, &one, a, 1, a, 2, &one, c, 2) == invalid);
  CHECK(hipblasDgemm(blas, N, HIPBLAS_OP_T, 1, 2, 1, &one, a, 1, a, 1, &one, c, 1) == invalid);
  CHECK(hipblasDgemm(blas, N, N, 2, 2, 2, nullptr, a, 2, a, 2, &one, c, 2) == invalid);
  CHECK(hipblasDgemm(blas, N, N, 2, 2, 2, &one, nullptr, 2, a, 2, &one, c, 2) == invalid);
  CHECK(hipblasDgemm(blas, HIPBLAS_OP_CONJG, N, 2, 2, 2, &one, a, 2, a, 2, &one, c, 2) == invalid);
  CHECK(hipblasDgemv(blas, N, 2, 2, &one, a, 2, a, 0, &one, c, 1) == invalid);
  CHECK(hipblasDsyrk(blas, HIPBLAS_FILL_MODE_FULL, N, 2, 2, &one, a, 2, &one, c, 2) == invalid);
  CHECK(hipblasDger(blas, 2, 2, &one, a, 1, a, 1, c, 1) == invalid);
  CHECK(hipblasDgeam(blas, HIPBLAS_OP_T, N, 2, 2, &one, c, 2, &one, a, 2, c, 2) == invalid);
  CHECK(hipblasGemmEx(blas, N, N, 2, 2, 2, &one, a, HIP_R_64F, 2, a, HIP_R_32F, 2, &one, c,
                      HIP_R_64F, 2, HIPBLAS_COMPUTE_64F,
                      HIPBLAS_GEMM_DEFAULT) == HIPBLAS_STATUS_NOT_SUPPORTED);
  int info = 0;
  CHECK(hipblasDgetrsBatched(blas, N, 2, 1, &a, 1, nullptr, &c, 2, &info, 1) == invalid &&
        info == -5);
  CHECK(hipblasDscal(nullptr, 2, &one, c, 1) == HIPBLAS_STATUS_NOT_INITIALIZED);
  CHECK(!hipblasDgemm(blas, N, N, 0, 2, 2, &one, nullptr, 1, nullptr, 2, &one, nullptr, 1));
  CHECK(!hipDeviceSynchronize() && c[0] == 0 && c[3] == 0);
}

static void solves(hipStream_t stream, Data* d) {
  hipsolverHandle_t solver;
  int lwork;
  double* work;
  CHECK(!hipsolverCreate(&solver) && !hipsolverSetStream(solver, stream));
  CHECK(!hipsolverDgetrf_bufferSize(solver, 2, 2, d->b, 2, &lwork));
  hipMalloc(&work, lwork * sizeof *work);
  CHECK(!hipsolverDgetrf(solver, 2, 2, d->b, 2, work, lwork, d->pivots, &d->info));
  CHECK(!hipsolverDnDgetrs(solver, HIPSOLVER_OP_N, 2, 1, d->b, 2, d->pivots, d->a, 2, &d->info));
  CHECK(!hipsolverDestroy(solver) && d->a[0] == -4 && d->a[1] == 2 && d->info == 0);
  CHECK(hipsolverDestroy(solver) == HIPSOLVER_STATUS_NOT_INITIALIZED);
  hipFree(work);
}

int main(int count, char**) {
  hipblasHandle_t blas;
  hipStream_t stream;
  Data* d;
  hipHostMalloc(&d, sizeof *d);
  hipStreamCreateWithFlags(&stream, hipStreamNonBlocking);
  CHECK(!hipblasCreate(&blas) && !hipblasSetStream(blas, stream));
  keepsOrder(blas, stream, new (d) Data);
  isCaptured(blas, stream, new (d) Data, count > 1);
  refusesBadInput(blas, new (d) Data);
  solves(stream, new (d) Data);
  hipblasHalf one = 0x3c00, *half = d->half;
  CHECK(!hipblasHgemm(blas, N, N, 1, 1, 1, &one, half, 1, half + 1, 1, &one, half + 2, 1));
  CHECK(!hipblasDestroy(blas) && half[2] == 0x4600);
  CHECK(hipblasDestroy(blas) == HIPBLAS_STATUS_NOT_INITIALIZED);
  puts(hipGetLastError() ? "error" : "done");
}
