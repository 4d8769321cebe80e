// The functions of <cufft.h> and <cufftXt.h>.
#pragma GCC visibility push(default)
#include <cufftXt.h>
#pragma GCC visibility pop

#include <optional>
#include <vector>

#include "base/entry.h"
#include "fft/transform.h"

using namespace anywarp::fft;
using namespace anywarp::library;

Strides Transform::strides(bool isOutput, bool isInPlace) const {
  Embedding array = isOutput ? out : in;
  if (!isEmbedded) {
    bool holdsReals = isOutput ? isToReal() : isFromReal();
    long long bins = lengths[2] / 2 + 1, row = isReal() && !holdsReals ? bins : lengths[2];
    if (holdsReals && isInPlace) row = 2 * bins;
    array = {{lengths[0], lengths[1], row}, 1, lengths[0] * lengths[1] * row};
  }
  int64_t row = array.extents[2] * array.stride;
  return {array.distance, {array.extents[1] * row, row, array.stride}};
}

namespace {

struct Plan {
  std::optional<Transform> transform;
  cudaStream_t stream = nullptr;
  std::mutex running;
  std::vector<std::unique_ptr<Engine>> engines;  // The best first.
};

void require(bool holds, cufftResult otherwise) {
  if (!holds) throw otherwise;
}

template <class Body>
cufftResult guarded(Body body) {
  try {
    body();
    return CUFFT_SUCCESS;
  } catch (cufftResult status) {
    return status;
  } catch (const BadHandle&) {
    return CUFFT_INVALID_PLAN;
  } catch (...) {
    cudaError_t code = codeOfCurrentException();
    if (code == cudaErrorNotSupported) return CUFFT_NOT_SUPPORTED;
    return code == cudaErrorMemoryAllocation ? CUFFT_ALLOC_FAILED : CUFFT_EXEC_FAILED;
  }
}

const void* keyOf(cufftHandle handle) { return reinterpret_cast<void*>(uintptr_t(handle) * 16); }

Plan& planOf(cufftHandle handle) { return *Handles<Plan>::find(keyOf(handle)); }

template <class Size>
Embedding embeddingOf(int rank, const Size* extents, Size stride, Size distance, Size batch) {
  Embedding array = {{1, 1, 1}, stride, distance};
  // The outermost extent is never used.
  for (int axis = 1; axis < rank; axis++) {
    require(extents[axis] > 0, CUFFT_INVALID_VALUE);
    array.extents[3 - rank + axis] = extents[axis];
  }
  require(stride > 0 && (distance >= 0 || batch == 1), CUFFT_INVALID_VALUE);
  return array;
}

template <class Size>
Transform describe(ANYWARP_FFT_MANY(Size)) {
  require(rank >= 1 && rank <= 3 && n, CUFFT_INVALID_VALUE);
  Transform transform = {type, rank, {1, 1, 1}, batch, inembed && onembed, {}, {}};
  require(transform.isReal() || type == CUFFT_C2C || type == CUFFT_Z2Z, CUFFT_INVALID_TYPE);
  require(batch > 0, CUFFT_INVALID_SIZE);
  double elements = batch;
  for (int axis = 0; axis < rank; axis++) {
    require(n[axis] > 0, CUFFT_INVALID_SIZE);
    elements *= transform.lengths[3 - rank + axis] = n[axis];
  }
  require(elements < 0x1p48, CUFFT_INVALID_SIZE);
  if (transform.isEmbedded) {
    transform.in = embeddingOf(rank, inembed, istride, idist, batch);
    transform.out = embeddingOf(rank, onembed, ostride, odist, batch);
    transform.in.extents[3 - rank] = transform.out.extents[3 - rank] = n[0];
  }
  return transform;
}

Transform describeWhole(std::vector<int> lengths, cufftType type, int batch = 1) {
  return describe<int>(lengths.size(), lengths.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch);
}

cufftType typeOf(cudaDataType in, cudaDataType out, cudaDataType compute) {
  if (compute == CUDA_C_16F || compute == CUDA_C_16BF) refuse("cuFFT in half or bfloat16");
  bool isDouble = compute == CUDA_C_64F;
  cudaDataType real = isDouble ? CUDA_R_64F : CUDA_R_32F;
  require(isDouble || compute == CUDA_C_32F, CUFFT_INVALID_TYPE);
  if (in == real && out == compute) return isDouble ? CUFFT_D2Z : CUFFT_R2C;
  if (in == compute && out == real) return isDouble ? CUFFT_Z2D : CUFFT_C2R;
  require(in == compute && out == compute, CUFFT_INVALID_TYPE);
  return isDouble ? CUFFT_Z2Z : CUFFT_C2C;
}

// Every engine allocates for itself, so a program's work area may be empty.
void estimate(const Transform&, size_t* workBytes) {
  require(workBytes, CUFFT_INVALID_VALUE);
  *workBytes = 0;
}

void make(cufftHandle handle, const Transform& transform, size_t* workBytes) {
  Plan& plan = planOf(handle);
  require(!plan.transform, CUFFT_INVALID_PLAN);
  for (auto engine : {fftwEngine, nvidiaEngine, portableEngine})
    plan.engines.push_back(engine(transform));
  plan.transform = transform;
  if (workBytes) *workBytes = 0;
}

void create(cufftHandle* handle) {
  require(handle, CUFFT_INVALID_VALUE);
  *handle = cufftHandle(uintptr_t(Handles<Plan>::add()) / 16);
}

// With no `type`, it is whatever was planned.
cufftResult execute(const char* name, cufftHandle handle, std::optional<cufftType> type, void* in,
                    void* out, int direction) {
  return guarded([&] {
    Plan& plan = planOf(handle);
    require(plan.transform.has_value(), CUFFT_INVALID_PLAN);
    const Transform& transform = *plan.transform;
    require(!type || type == transform.type, CUFFT_INVALID_TYPE);
    require(in && out, CUFFT_INVALID_VALUE);
    size_t alignment = transform.isDouble() ? 16 : 8;
    require((uintptr_t(in) | uintptr_t(out)) % alignment == 0, CUFFT_INVALID_VALUE);
    if (transform.isReal()) direction = transform.isToReal() ? CUFFT_INVERSE : CUFFT_FORWARD;
    require(direction == CUFFT_FORWARD || direction == CUFFT_INVERSE, CUFFT_INVALID_VALUE);
    std::lock_guard lock(plan.running);
    for (const auto& engine : plan.engines)
      if (engine->run({name, in, out, direction == CUFFT_INVERSE, plan.stream})) return;
  });
}

}  // namespace

cufftResult cufftGetVersion(int* version) {
  return version ? (*version = CUFFT_VERSION, CUFFT_SUCCESS) : CUFFT_INVALID_VALUE;
}

cufftResult cufftGetProperty(libraryPropertyType type, int* value) {
  const int parts[] = {CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH};
  if (unsigned(type) > PATCH_LEVEL) return CUFFT_INVALID_TYPE;
  return value ? (*value = parts[type], CUFFT_SUCCESS) : CUFFT_INVALID_VALUE;
}

cufftResult cufftCreate(cufftHandle* handle) {
  return guarded([&] { create(handle); });
}

cufftResult cufftDestroy(cufftHandle handle) {
  return guarded([&] { Handles<Plan>::find(keyOf(handle), true); });
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
  return guarded([&] { planOf(handle).stream = stream; });
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int) {
  return guarded([&] { planOf(handle); });
}

cufftResult cufftSetWorkArea(cufftHandle handle, void*) {
  return guarded([&] { planOf(handle); });
}

cufftResult cufftGetSize(cufftHandle handle, size_t* workBytes) {
  return guarded([&] { planOf(handle), estimate({}, workBytes); });
}

#define ANYWARP_HANDLE_PLANNERS(shape, description, ...)                                 \
  cufftResult cufftMakePlan##shape(cufftHandle handle, __VA_ARGS__, size_t* workBytes) { \
    return guarded([&] { planOf(handle), make(handle, description, workBytes); });       \
  }                                                                                      \
  cufftResult cufftGetSize##shape(cufftHandle handle, __VA_ARGS__, size_t* workBytes) {  \
    return guarded([&] { planOf(handle), estimate(description, workBytes); });           \
  }
#define ANYWARP_PLANNERS(shape, description, ...)                    \
  ANYWARP_HANDLE_PLANNERS(shape, description, __VA_ARGS__)           \
  cufftResult cufftEstimate##shape(__VA_ARGS__, size_t* workBytes) { \
    return guarded([&] { estimate(description, workBytes); });       \
  }                                                                  \
  cufftResult cufftPlan##shape(cufftHandle* handle, __VA_ARGS__) {   \
    return guarded([&] {                                             \
      Transform transform = description;                             \
      create(handle), make(*handle, transform, nullptr);             \
    });                                                              \
  }
#define ANYWARP_MANY(type) \
  describe(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch)
ANYWARP_PLANNERS(1d, describeWhole({nx}, type, batch), int nx, cufftType type, int batch)
ANYWARP_PLANNERS(2d, describeWhole({nx, ny}, type), int nx, int ny, cufftType type)
ANYWARP_PLANNERS(3d, describeWhole({nx, ny, nz}, type), int nx, int ny, int nz, cufftType type)
ANYWARP_PLANNERS(Many, ANYWARP_MANY(type), ANYWARP_FFT_MANY(int))
ANYWARP_HANDLE_PLANNERS(Many64, ANYWARP_MANY(type), ANYWARP_FFT_MANY(long long))

cufftResult cufftXtMakePlanMany(ANYWARP_FFT_TYPED) {
  return guarded(
      [&] { make(plan, ANYWARP_MANY(typeOf(inType, outType, computeType)), workBytes); });
}

cufftResult cufftXtGetSizeMany(ANYWARP_FFT_TYPED) {
  return guarded([&] {
    planOf(plan), estimate(ANYWARP_MANY(typeOf(inType, outType, computeType)), workBytes);
  });
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction) {
  return execute(__func__, plan, CUFFT_C2C, in, out, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal* in, cufftComplex* out) {
  return execute(__func__, plan, CUFFT_R2C, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* in, cufftReal* out) {
  return execute(__func__, plan, CUFFT_C2R, in, out, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out,
                         int direction) {
  return execute(__func__, plan, CUFFT_Z2Z, in, out, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* in, cufftDoubleComplex* out) {
  return execute(__func__, plan, CUFFT_D2Z, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleReal* out) {
  return execute(__func__, plan, CUFFT_Z2D, in, out, CUFFT_INVERSE);
}

cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int direction) {
  return execute(__func__, plan, std::nullopt, in, out, direction);
}

#define ANYWARP_REFUSE(name, ...)          \
  cufftResult name(__VA_ARGS__) {          \
    return guarded([] { refuse(#name); }); \
  }
ANYWARP_FFT_REFUSED(ANYWARP_REFUSE)
