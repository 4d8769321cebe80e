#include "blas/descriptors.h"

#include "blas/call.h"

using namespace anywarp::blas;

namespace {

struct Field {
  template <class T>
  Field(T& field) : start(&field), bytes(sizeof field) {}

  void* start;
  size_t bytes;
};

// clang-format off
#define FIELD(name, member) case name: return {c.member}
Field fieldOf(Layout& c, cublasLtMatrixLayoutAttribute_t attribute) {
  switch (attribute) {
    FIELD(CUBLASLT_MATRIX_LAYOUT_TYPE, type);
    FIELD(CUBLASLT_MATRIX_LAYOUT_ORDER, order);
    FIELD(CUBLASLT_MATRIX_LAYOUT_ROWS, rows);
    FIELD(CUBLASLT_MATRIX_LAYOUT_COLS, columns);
    FIELD(CUBLASLT_MATRIX_LAYOUT_LD, leading);
    FIELD(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, count);
    FIELD(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, stride);
    FIELD(CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET, planeOffset);
    FIELD(CUBLASLT_MATRIX_LAYOUT_BATCH_MODE, batchMode);
  }
  throw BadArgument{""};
}

Field fieldOf(Matmul& c, cublasLtMatmulDescAttributes_t attribute) {
  switch (attribute) {
    FIELD(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, compute);
    FIELD(CUBLASLT_MATMUL_DESC_SCALE_TYPE, scaleType);
    FIELD(CUBLASLT_MATMUL_DESC_POINTER_MODE, pointerMode);
    FIELD(CUBLASLT_MATMUL_DESC_TRANSA, transa);
    FIELD(CUBLASLT_MATMUL_DESC_TRANSB, transb);
    FIELD(CUBLASLT_MATMUL_DESC_TRANSC, transc);
    FIELD(CUBLASLT_MATMUL_DESC_FILL_MODE, fill);
    FIELD(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    FIELD(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
    FIELD(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, biasStride);
    FIELD(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, biasType);
    FIELD(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, auxiliary);
    FIELD(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, auxiliaryLeading);
    FIELD(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, auxiliaryStride);
    FIELD(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, auxiliaryType);
    FIELD(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER, auxiliaryScale);
    FIELD(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER, auxiliaryLargest);
    FIELD(CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE, alphaStride);
    FIELD(CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, multiprocessors);
    FIELD(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, aScale);
    FIELD(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, bScale);
    FIELD(CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, cScale);
    FIELD(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, dScale);
    FIELD(CUBLASLT_MATMUL_DESC_A_SCALE_MODE, aMode);
    FIELD(CUBLASLT_MATMUL_DESC_B_SCALE_MODE, bMode);
    FIELD(CUBLASLT_MATMUL_DESC_C_SCALE_MODE, cMode);
    FIELD(CUBLASLT_MATMUL_DESC_D_SCALE_MODE, dMode);
    FIELD(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, largest);
    FIELD(CUBLASLT_MATMUL_DESC_FAST_ACCUM, isHasty);
  }
  throw BadArgument{""};
}

Field fieldOf(Preference& c, cublasLtMatmulPreferenceAttributes_t attribute) {
  switch (attribute) {
    FIELD(CUBLASLT_MATMUL_PREF_SEARCH_MODE, search);
    FIELD(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, workspace);
    FIELD(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, reductions);
    FIELD(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, aAlignment);
    FIELD(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, bAlignment);
    FIELD(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, cAlignment);
    FIELD(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, dAlignment);
    FIELD(CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT, waves);
    FIELD(CUBLASLT_MATMUL_PREF_IMPL_MASK, implementations);
  }
  throw BadArgument{""};
}

Field fieldOf(Transform& c, cublasLtMatrixTransformDescAttributes_t attribute) {
  switch (attribute) {
    FIELD(CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, scaleType);
    FIELD(CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, pointerMode);
    FIELD(CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, transa);
    FIELD(CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB, transb);
  }
  throw BadArgument{""};
}
// clang-format on

void set(Field field, const void* value, size_t bytes) {
  require(value && bytes == field.bytes);
  memcpy(field.start, value, bytes);
}

// With no room given, it only says how much is needed.
void get(Field field, void* value, size_t bytes, size_t* written) {
  require(bytes ? value && bytes == field.bytes : written != nullptr);
  if (bytes) memcpy(value, field.start, bytes);
  if (written) *written = field.bytes;
}

template <class Opaque, class Contents>
cublasStatus_t initialise(Opaque* place, const Contents& contents) {
  return guarded([&] { new (&given(place)) Contents(contents); });
}

template <class Opaque, class Contents>
cublasStatus_t create(Opaque** made, const Contents& contents) {
  return guarded([&] {
    require(made);
    initialise(*made = new Opaque, contents);
  });
}

}  // namespace

#define LIST(...) __VA_ARGS__
#define DESCRIPTOR(Name, Attribute, Contents, parameters, values)                                  \
  ANYWARP_EXPORT cublasStatus_t cublasLt##Name##Create(cublasLt##Name##_t* made LIST parameters) { \
    return create(made, Contents{Contents::kMark, LIST values});                                   \
  }                                                                                                \
  ANYWARP_EXPORT cublasStatus_t cublasLt##Name##Init(cublasLt##Name##_t place LIST parameters) {   \
    return initialise(place, Contents{Contents::kMark, LIST values});                              \
  }                                                                                                \
  ANYWARP_EXPORT cublasStatus_t cublasLt##Name##Destroy(cublasLt##Name##_t descriptor) {           \
    return guarded([&] {                                                                           \
      if (descriptor) contentsOf<Contents>(descriptor).mark = 0;                                   \
      delete descriptor;                                                                           \
    });                                                                                            \
  }                                                                                                \
  ANYWARP_EXPORT cublasStatus_t cublasLt##Name##SetAttribute(cublasLt##Name##_t descriptor,        \
                                                             cublasLt##Name##Attribute attribute,  \
                                                             const void* value, size_t bytes) {    \
    return guarded(                                                                                \
        [&] { set(fieldOf(contentsOf<Contents>(descriptor), attribute), value, bytes); });         \
  }                                                                                                \
  ANYWARP_EXPORT cublasStatus_t cublasLt##Name##GetAttribute(                                      \
      cublasLt##Name##_t descriptor, cublasLt##Name##Attribute attribute, void* value,             \
      size_t bytes, size_t* written) {                                                             \
    return guarded([&] {                                                                           \
      get(fieldOf(contentsOf<Contents>(descriptor), attribute), value, bytes, written);            \
    });                                                                                            \
  }

DESCRIPTOR(MatrixLayout, Attribute_t, Layout,
           (, cudaDataType type, uint64_t rows, uint64_t columns, int64_t leading),
           (type, rows, columns, leading))
DESCRIPTOR(MatmulDesc, Attributes_t, Matmul, (, cublasComputeType_t compute, cudaDataType scale),
           (compute, scale))
DESCRIPTOR(MatmulPreference, Attributes_t, Preference, (), ())
DESCRIPTOR(MatrixTransformDesc, Attributes_t, Transform, (, cudaDataType scale), (scale))
