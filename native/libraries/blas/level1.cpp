#include "base/fortran.h"
#include "base/host_call.h"
#include "blas/kernels.h"
#include "blas/routines.h"

namespace anywarp::blas {
namespace {

using Type = cudaDataType;

void requireTypes(Type x, Type y, Type execution) {
  supported(isPlain(x) || x == CUDA_R_16F || x == CUDA_R_16BF);
  supported(y == x && execution == arithmeticOf(x));
}

void update(const Call& call, const VectorUpdate& work) {
  if (work.n <= 0) return;
  require(work.x.start && work.y.start);
  launchUpdate(call.stream, work);
}

void reduce(const Call& call, Reduction kind, int64_t n, Vector x, Vector y, void* result,
            Type resultType) {
  if (n < 0 || (kind > Reduction::DotConjugated && x.step <= 0)) n = 0;
  require(result && (n == 0 || (x.start && y.start)));
  if (call.isDeviceMode()) return launchReduction(call.stream, kind, n, x, y, result, resultType);
  size_t bytes = resultType == CUDA_R_64I ? sizeof(int64_t) : bytesOf(resultType);
  Scratch answer(bytes, call.stream);
  launchReduction(call.stream, kind, n, x, y, answer.as<void>(), resultType);
  check(cudaMemcpyAsync(result, answer.as<void>(), bytes, cudaMemcpyDefault, call.stream));
  check(cudaStreamSynchronize(call.stream));
}

void findExtreme(const Call& call, Reduction kind, int64_t n, Vector x, void* result) {
  requireTypes(x.type, x.type, arithmeticOf(x.type));
  reduce(call, kind, n, x, x, result, call.entry.isWide ? CUDA_R_64I : CUDA_R_32I);
}

void measure(const Call& call, Reduction kind, int64_t n, Vector x, void* result, Type resultType,
             Type execution) {
  requireTypes(x.type, x.type,
               isComplex(x.type) && execution == realOf(x.type) ? x.type : execution);
  supported(resultType == realOf(x.type) || resultType == realOf(execution));
  reduce(call, kind, n, x, x, result, resultType);
}

void multiply(const Call& call, Reduction kind, int64_t n, Vector x, Vector y, void* result,
              Type resultType, Type execution) {
  requireTypes(x.type, y.type, execution);
  supported(resultType == x.type || resultType == execution);
  reduce(call, kind, n, x, y, result, resultType);
}

Scalar factorFor(const Call& call, const void* pointer, Type type, Type x) {
  supported(type == x || type == arithmeticOf(x) || type == realOf(x));
  return call.scalar(pointer, type);
}

struct Numbers {
  const void* start;
  Type type;
  int count;
  Access access;
};

// For the routines whose every argument is in host or device memory by the pointer mode.
void onNumbers(const Call& call, std::initializer_list<Numbers> all) {
  for (const Numbers& each : all) require(each.start);
  Fortran function(call.type, call.entry.routine, call.entry.name);
  Arguments arguments;
  if (!call.isDeviceMode()) {
    for (const Numbers& each : all) arguments.push_back(each.start);
    return function(arguments);
  }
  HostCall host(call.stream, call.entry.name);
  for (const Numbers& each : all)
    arguments.push_back(host.stage(each.start, {each.count}, bytesOf(each.type), each.access));
  host.run([=] { function(arguments); });
}

}  // namespace

void amaxEx(Call& call, int64_t n, const void* x, Type xType, int64_t incx, void* result) {
  findExtreme(call, Reduction::Largest, n, {x, xType, incx}, result);
}

void aminEx(Call& call, int64_t n, const void* x, Type xType, int64_t incx, void* result) {
  findExtreme(call, Reduction::Smallest, n, {x, xType, incx}, result);
}

void asumEx(Call& call, int64_t n, const void* x, Type xType, int64_t incx, void* result,
            Type resultType, Type execution) {
  measure(call, Reduction::Magnitudes, n, {x, xType, incx}, result, resultType, execution);
}

void nrm2Ex(Call& call, int64_t n, const void* x, Type xType, int64_t incx, void* result,
            Type resultType, Type execution) {
  measure(call, Reduction::Norm, n, {x, xType, incx}, result, resultType, execution);
}

void dotEx(Call& call, int64_t n, const void* x, Type xType, int64_t incx, const void* y,
           Type yType, int64_t incy, void* result, Type resultType, Type execution) {
  multiply(call, Reduction::Dot, n, {x, xType, incx}, {y, yType, incy}, result, resultType,
           execution);
}

void dotcEx(Call& call, int64_t n, const void* x, Type xType, int64_t incx, const void* y,
            Type yType, int64_t incy, void* result, Type resultType, Type execution) {
  multiply(call, Reduction::DotConjugated, n, {x, xType, incx}, {y, yType, incy}, result,
           resultType, execution);
}

void axpyEx(Call& call, int64_t n, const void* alpha, Type alphaType, const void* x, Type xType,
            int64_t incx, void* y, Type yType, int64_t incy, Type execution) {
  requireTypes(xType, yType, execution);
  update(call, {Update::Axpy,
                n,
                {x, xType, incx},
                {y, yType, incy},
                {factorFor(call, alpha, alphaType, xType)}});
}

void copyEx(Call& call, int64_t n, const void* x, Type xType, int64_t incx, void* y, Type yType,
            int64_t incy) {
  requireTypes(xType, yType, arithmeticOf(xType));
  update(call, {Update::Copy, n, {x, xType, incx}, {y, yType, incy}, {}});
}

void swapEx(Call& call, int64_t n, void* x, Type xType, int64_t incx, void* y, Type yType,
            int64_t incy) {
  requireTypes(xType, yType, arithmeticOf(xType));
  update(call, {Update::Swap, n, {x, xType, incx}, {y, yType, incy}, {}});
}

void scalEx(Call& call, int64_t n, const void* alpha, Type alphaType, void* x, Type xType,
            int64_t incx, Type execution) {
  requireTypes(xType, xType, execution);
  call.type = xType;
  scal(call, n, factorFor(call, alpha, alphaType, xType), x, incx);
}

void rotEx(Call& call, int64_t n, void* x, Type xType, int64_t incx, void* y, Type yType,
           int64_t incy, const void* c, const void* s, Type csType, Type execution) {
  requireTypes(xType, yType, execution);
  call.type = xType;
  rot(call, n, x, incx, y, incy, factorFor(call, c, realOf(csType), xType),
      factorFor(call, s, csType, xType));
}

void amax(Call& call, int64_t n, const void* x, int64_t incx, void* result) {
  amaxEx(call, n, x, call.type, incx, result);
}

void amin(Call& call, int64_t n, const void* x, int64_t incx, void* result) {
  aminEx(call, n, x, call.type, incx, result);
}

void asum(Call& call, int64_t n, const void* x, int64_t incx, void* result) {
  asumEx(call, n, x, call.type, incx, result, realOf(call.type), call.type);
}

void nrm2(Call& call, int64_t n, const void* x, int64_t incx, void* result) {
  nrm2Ex(call, n, x, call.type, incx, result, realOf(call.type), call.type);
}

void dot(Call& call, int64_t n, const void* x, int64_t incx, const void* y, int64_t incy,
         void* result) {
  dotEx(call, n, x, call.type, incx, y, call.type, incy, result, call.type, call.type);
}

void dotc(Call& call, int64_t n, const void* x, int64_t incx, const void* y, int64_t incy,
          void* result) {
  dotcEx(call, n, x, call.type, incx, y, call.type, incy, result, call.type, call.type);
}

void axpy(Call& call, int64_t n, const Scalar& alpha, const void* x, int64_t incx, void* y,
          int64_t incy) {
  update(call, {Update::Axpy, n, {x, call.type, incx}, {y, call.type, incy}, {alpha}});
}

void copy(Call& call, int64_t n, const void* x, int64_t incx, void* y, int64_t incy) {
  copyEx(call, n, x, call.type, incx, y, call.type, incy);
}

void swap(Call& call, int64_t n, void* x, int64_t incx, void* y, int64_t incy) {
  swapEx(call, n, x, call.type, incx, y, call.type, incy);
}

void scal(Call& call, int64_t n, const Scalar& alpha, void* x, int64_t incx) {
  if (incx > 0)
    update(call, {Update::Scale, n, {x, call.type, incx}, {x, call.type, incx}, {alpha}});
}

void rot(Call& call, int64_t n, void* x, int64_t incx, void* y, int64_t incy, const Scalar& c,
         const Scalar& s) {
  update(call, {Update::Rotate, n, {x, call.type, incx}, {y, call.type, incy}, {c, s}});
}

void rotm(Call& call, int64_t n, void* x, int64_t incx, void* y, int64_t incy, const void* param) {
  require(param);
  VectorUpdate work = {Update::RotateModified, n, {x, call.type, incx}, {y, call.type, incy}, {}};
  for (int i = 0; i < 5; i++)
    work.factors[i] = call.scalar(elementOf(param, call.type, i), call.type);
  update(call, work);
}

void rotg(Call& call, void* a, void* b, void* c, void* s) {
  Type type = call.type;
  onNumbers(call, {{a, type, 1, Access::InOut},
                   {b, type, 1, Access::InOut},
                   {c, realOf(type), 1, Access::Out},
                   {s, type, 1, Access::Out}});
}

void rotmg(Call& call, void* d1, void* d2, void* x1, const void* y1, void* param) {
  Type type = call.type;
  onNumbers(call, {{d1, type, 1, Access::InOut},
                   {d2, type, 1, Access::InOut},
                   {x1, type, 1, Access::InOut},
                   {y1, type, 1, Access::In},
                   {param, type, 5, Access::InOut}});
}

}  // namespace anywarp::blas
