// SpMV, SpMM and SDDMM.
#include "sparse/products.h"

#include "sparse/call.h"

using namespace anywarp::sparse;

namespace {

template <class T>
void multiplyOnHost(const Product& p) {
  T alpha = p.alpha.get<T>(), beta = p.beta.get<T>();
  // Sums are kept apart from the result, which may be of a narrower type.
  int64_t width = p.c.columns;
  std::vector<T> sums(p.c.rows * width);
  bool isPlain = p.b.values.type == p.compute && p.b.isRowMajor && !p.b.isConjugated;
  forEachEntry(p.a, [&](int64_t row, int64_t inner, int64_t entry) {
    T factor = p.a.get<T>(entry), *sum = sums.data() + row * width;
    if (isPlain) {
      const T* b = static_cast<T*>(p.b.values.data) + inner * p.b.leading;
      for (int64_t j = 0; j < width; j++) sum[j] = sum[j] + factor * b[j];
    } else {
      for (int64_t j = 0; j < width; j++) sum[j] = sum[j] + factor * p.b.get<T>(inner, j);
    }
  });
  for (int64_t i = 0; i < p.c.rows; i++)
    for (int64_t j = 0; j < width; j++)
      p.c.values.update(p.c.at(i, j), alpha * sums[i * width + j], beta);
}

void multiply(const Call& call, Product p) {
  if (forwardToNvidia(call.name, p, call.stream)) return;
  if (p.a.isCompressed && !p.a.isByColumn && p.a.count) return launchGathering(p, call.stream);
  // On a CPU, atomic sums are slower than one thread's.
  if (p.c.values.type == p.compute && !anywarp::library::placeOf(call.stream).isHostMemory)
    return launchScattering(p, call.stream);
  HostWork host(call);
  p = {host(p.alpha, p.compute), host(p.beta, p.compute),  host(p.a),
       host(p.b, Access::In),    host(p.c, Access::InOut), p.compute};
  host.run([p] { withType(p.compute, [&](auto zero) { multiplyOnHost<decltype(zero)>(p); }); });
}

void multiply(const Call& call, const SampledProduct& p) { launchSampling(p, call.stream); }

// Without `isWanted` it only checks.
template <class Kind, class A, class C>
void product(const Call& call, const void* alpha, const A& a, const Dense& b, const void* beta,
             const C& c, cudaDataType compute, bool isWanted) {
  require(a.rows == c.rows && a.columns == b.rows && b.columns == c.columns);
  require((a.batch == 1 || a.batch == c.batch) && (b.batch == 1 || b.batch == c.batch));
  requireTypes(compute, {a.values.type, b.values.type}, c.values.type);
  if (!isWanted) return;
  requireArrays(a), requireArrays(b), requireArrays(c);
  for (int i = 0; i < c.batch; i++)
    multiply(call, Kind{call.scalar(alpha, compute), call.scalar(beta, compute), a.member(i),
                        b.member(i), c.member(i), compute});
}

}  // namespace

#define ANYWARP_STEPS(name, parameters, Kind, ...)                                         \
  cusparseStatus_t name##_bufferSize(parameters, size_t* bytes) {                          \
    return perform(__func__, handle, [&](Call& call) {                                     \
      product<Kind>(call, __VA_ARGS__, compute, false), given(bytes) = kBufferBytes;       \
    });                                                                                    \
  }                                                                                        \
  cusparseStatus_t name##_preprocess(parameters, void*) {                                  \
    return perform(__func__, handle,                                                       \
                   [&](Call& call) { product<Kind>(call, __VA_ARGS__, compute, false); }); \
  }                                                                                        \
  cusparseStatus_t name(parameters, void*) {                                               \
    return perform(__func__, handle,                                                       \
                   [&](Call& call) { product<Kind>(call, __VA_ARGS__, compute, true); });  \
  }
ANYWARP_STEPS(cusparseSpMV, ANYWARP_SPMV, Product, alpha, of(a).under(opA), of(x), beta, of(y))
ANYWARP_STEPS(cusparseSpMM, ANYWARP_SPMM, Product, alpha, of(a).under(opA), of(b).under(opB), beta,
              of(c))
ANYWARP_STEPS(cusparseSDDMM, ANYWARP_SDDMM, SampledProduct, alpha, of(a).under(opA),
              of(b).under(opB), beta, of(c))
