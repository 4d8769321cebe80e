// Handles and descriptors.
#include "sparse/call.h"

using namespace anywarp::sparse;

namespace {

template <class State>
cusparseStatus_t destroy(const void* handle) {
  return guarded([&] { Handles<State>::find(handle, true); });
}

Context& contextOf(cusparseHandle_t handle) {
  try {
    return *Handles<Context>::find(handle);
  } catch (const anywarp::library::BadHandle&) {
    throw CUSPARSE_STATUS_NOT_INITIALIZED;
  }
}

template <class T>
void put(T* place, std::common_type_t<T> value) {
  if (place) *place = value;
}

Values valuesOf(const void* data, cudaDataType type) {
  require(unsigned(type) <= CUDA_R_4F_E2M1);
  if (!anywarp::library::isPlain(widened(type)))
    anywarp::library::refuse("a cuSPARSE array of the cudaDataType " + std::to_string(type));
  return {const_cast<void*>(data), type};
}

Indices indicesOf(const void* data, cusparseIndexType_t type, cusparseIndexBase_t base,
                  int64_t greatest) {
  requireSupported(type != CUSPARSE_INDEX_16U);
  require(type == CUSPARSE_INDEX_64I || (type == CUSPARSE_INDEX_32I && greatest <= INT32_MAX));
  return {const_cast<void*>(data), type == CUSPARSE_INDEX_64I, baseOf(base)};
}

Dense denseOf(int64_t rows, int64_t columns, int64_t leading, Values values,
              cusparseOrder_t order) {
  require(order == CUSPARSE_ORDER_COL || order == CUSPARSE_ORDER_ROW);
  require(rows >= 0 && columns >= 0 && leading >= (order == CUSPARSE_ORDER_ROW ? columns : rows));
  return {rows, columns, leading, order == CUSPARSE_ORDER_ROW, values};
}

Sparse sparseOf(cusparseFormat_t format, int64_t rows, int64_t columns, int64_t count,
                const void* lines, const void* places, Values values, cusparseIndexType_t lineType,
                cusparseIndexType_t placeType, cusparseIndexBase_t base) {
  require(rows >= 0 && columns >= 0 && count >= 0 && count <= double(rows) * columns);
  return {rows,
          columns,
          count,
          format != CUSPARSE_FORMAT_COO,
          format == CUSPARSE_FORMAT_CSC,
          indicesOf(lines, lineType, base, count),
          indicesOf(places, placeType, base, std::max(rows, columns)),
          values};
}

Sparse& inFormat(cusparseConstSpMatDescr_t handle, cusparseFormat_t format) {
  require(of(handle).format() == format);
  return of(handle);
}

template <class Data>
void describe(const Sparse& a, int64_t* rows, int64_t* columns, int64_t* count, Data** lines,
              Data** places, Data** values, cusparseIndexType_t* lineType,
              cusparseIndexType_t* placeType, cusparseIndexBase_t* base, cudaDataType* type) {
  put(rows, a.rows), put(columns, a.columns), put(count, a.count);
  put(lines, a.lines.data), put(places, a.places.data), put(values, a.values.data);
  put(lineType, a.lines.type()), put(placeType, a.places.type());
  put(base, cusparseIndexBase_t(a.places.base)), put(type, a.values.type);
}

cusparseStatus_t setPointers(cusparseSpMatDescr_t handle, cusparseFormat_t format, void* lines,
                             void* places, void* values) {
  return guarded([&] {
    Sparse& a = inFormat(handle, format);
    a.lines.data = lines, a.places.data = places, a.values.data = values;
  });
}

cusparseStatus_t setBatch(cusparseSpMatDescr_t handle, cusparseFormat_t format, int count,
                          int64_t lineStride, int64_t entryStride) {
  return guarded([&] {
    Sparse& a = inFormat(handle, format);
    require(count > 0 && lineStride >= 0 && entryStride >= 0);
    a.batch = count, a.lineStride = lineStride, a.entryStride = entryStride;
  });
}

bool& attributeOf(cusparseConstSpMatDescr_t handle, cusparseSpMatAttribute_t which,
                  const void* value, size_t bytes) {
  require(value && bytes == sizeof(int) && unsigned(which) <= CUSPARSE_SPMAT_DIAG_TYPE);
  return which == CUSPARSE_SPMAT_FILL_MODE ? of(handle).isUpper : of(handle).hasUnitDiagonal;
}

constexpr const char* kStatuses[][2] = {
    {"CUSPARSE_STATUS_SUCCESS", "success"},
    {"CUSPARSE_STATUS_NOT_INITIALIZED", "initialization error"},
    {"CUSPARSE_STATUS_ALLOC_FAILED", "out of memory"},
    {"CUSPARSE_STATUS_INVALID_VALUE", "invalid value"},
    {"CUSPARSE_STATUS_ARCH_MISMATCH", "architecture mismatch"},
    {"CUSPARSE_STATUS_MAPPING_ERROR", "texture memory mapping error"},
    {"CUSPARSE_STATUS_EXECUTION_FAILED", "kernel launch failure"},
    {"CUSPARSE_STATUS_INTERNAL_ERROR", "internal error"},
    {"CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", "matrix type not supported"},
    {"CUSPARSE_STATUS_ZERO_PIVOT", "zero pivot"},
    {"CUSPARSE_STATUS_NOT_SUPPORTED", "operation not supported"},
    {"CUSPARSE_STATUS_INSUFFICIENT_RESOURCES", "insufficient resources"},
};

const char* textOf(cusparseStatus_t status, int which) {
  return size_t(status) < std::size(kStatuses) ? kStatuses[status][which]
                                               : "unrecognized error code";
}

}  // namespace

const char* cusparseGetErrorName(cusparseStatus_t status) { return textOf(status, 0); }
const char* cusparseGetErrorString(cusparseStatus_t status) { return textOf(status, 1); }

cusparseStatus_t cusparseGetProperty(libraryPropertyType type, int* value) {
  const int parts[] = {CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH};
  return guarded([&] { require(unsigned(type) <= PATCH_LEVEL), given(value) = parts[type]; });
}

cusparseStatus_t cusparseGetVersion(cusparseHandle_t, int* version) {
  return guarded([&] { given(version) = CUSPARSE_VERSION; });
}

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  return guarded([&] { create<Context>(handle); });
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
  return destroy<Context>(handle) ? CUSPARSE_STATUS_NOT_INITIALIZED : CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  return guarded([&] { contextOf(handle).stream = stream; });
}

cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t* stream) {
  return guarded([&] { given(stream) = contextOf(handle).stream; });
}

cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  return guarded([&] { require(unsigned(mode) <= 1), contextOf(handle).pointerMode = mode; });
}

cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t* mode) {
  return guarded([&] { given(mode) = contextOf(handle).pointerMode; });
}

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* a) {
  return guarded([&] { create<MatrixTraits>(a); });
}

cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t a) {
  return a ? destroy<MatrixTraits>(a) : CUSPARSE_STATUS_SUCCESS;
}

#define ANYWARP_TRAIT(Name, member, greatest)                                            \
  cusparseStatus_t cusparseSetMat##Name(cusparseMatDescr_t a,                            \
                                        decltype(MatrixTraits::member) value) {          \
    return guarded([&] { require(unsigned(value) <= greatest), of(a).member = value; }); \
  }                                                                                      \
  decltype(MatrixTraits::member) cusparseGetMat##Name(cusparseMatDescr_t a) {            \
    MatrixTraits traits;                                                                 \
    guarded([&] { traits = of(a); });                                                    \
    return traits.member;                                                                \
  }
ANYWARP_TRAIT(Type, type, CUSPARSE_MATRIX_TYPE_TRIANGULAR)
ANYWARP_TRAIT(FillMode, fill, CUSPARSE_FILL_MODE_UPPER)
ANYWARP_TRAIT(DiagType, diagonal, CUSPARSE_DIAG_TYPE_UNIT)
ANYWARP_TRAIT(IndexBase, base, CUSPARSE_INDEX_BASE_ONE)

#define ANYWARP_COMPRESSED(Const, Data, Format, format)                                          \
  cusparseStatus_t cusparseCreate##Const##Format(                                                \
      cusparse##Const##SpMatDescr_t* a, int64_t rows, int64_t columns, int64_t count,            \
      Data* offsets, Data* indices, Data* values, cusparseIndexType_t offsetType,                \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) {              \
    return guarded([&] {                                                                         \
      create(a, sparseOf(format, rows, columns, count, offsets, indices, valuesOf(values, type), \
                         offsetType, indexType, base));                                          \
    });                                                                                          \
  }                                                                                              \
  cusparseStatus_t cusparse##Const##Format##Get(                                                 \
      cusparse##Const##SpMatDescr_t a, int64_t* rows, int64_t* columns, int64_t* count,          \
      Data** offsets, Data** indices, Data** values, cusparseIndexType_t* offsetType,            \
      cusparseIndexType_t* indexType, cusparseIndexBase_t* base, cudaDataType* type) {           \
    return guarded([&] {                                                                         \
      describe(inFormat(a, format), rows, columns, count, offsets, indices, values, offsetType,  \
               indexType, base, type);                                                           \
    });                                                                                          \
  }
#define ANYWARP_TWINS(Const, Data)                                                                \
  ANYWARP_COMPRESSED(Const, Data, Csr, CUSPARSE_FORMAT_CSR)                                       \
  ANYWARP_COMPRESSED(Const, Data, Csc, CUSPARSE_FORMAT_CSC)                                       \
  cusparseStatus_t cusparseCreate##Const##Coo(                                                    \
      cusparse##Const##SpMatDescr_t* a, int64_t rows, int64_t columns, int64_t count,             \
      Data* rowIndices, Data* columnIndices, Data* values, cusparseIndexType_t indexType,         \
      cusparseIndexBase_t base, cudaDataType type) {                                              \
    return guarded([&] {                                                                          \
      create(a, sparseOf(CUSPARSE_FORMAT_COO, rows, columns, count, rowIndices, columnIndices,    \
                         valuesOf(values, type), indexType, indexType, base));                    \
    });                                                                                           \
  }                                                                                               \
  cusparseStatus_t cusparse##Const##CooGet(                                                       \
      cusparse##Const##SpMatDescr_t a, int64_t* rows, int64_t* columns, int64_t* count,           \
      Data** rowIndices, Data** columnIndices, Data** values, cusparseIndexType_t* indexType,     \
      cusparseIndexBase_t* base, cudaDataType* type) {                                            \
    return guarded([&] {                                                                          \
      describe(inFormat(a, CUSPARSE_FORMAT_COO), rows, columns, count, rowIndices, columnIndices, \
               values, nullptr, indexType, base, type);                                           \
    });                                                                                           \
  }                                                                                               \
  cusparseStatus_t cusparseCreate##Const##SpVec(                                                  \
      cusparse##Const##SpVecDescr_t* x, int64_t size, int64_t count, Data* indices, Data* values, \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) {               \
    return guarded([&] {                                                                          \
      Sparse row = sparseOf(CUSPARSE_FORMAT_COO, 1, size, count, nullptr, indices,                \
                            valuesOf(values, type), indexType, indexType, base);                  \
      create(x, SparseVector{row.under(CUSPARSE_OPERATION_TRANSPOSE)});                           \
    });                                                                                           \
  }                                                                                               \
  cusparseStatus_t cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t x, int64_t* size,      \
                                             int64_t* count, Data** indices, Data** values,       \
                                             cusparseIndexType_t* indexType,                      \
                                             cusparseIndexBase_t* base, cudaDataType* type) {     \
    return guarded([&] {                                                                          \
      describe<Data>(of(x), size, nullptr, count, nullptr, indices, values, nullptr, indexType,   \
                     base, type);                                                                 \
    });                                                                                           \
  }                                                                                               \
  cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t* x, int64_t size,   \
                                                Data* values, cudaDataType type) {                \
    return guarded([&] {                                                                          \
      create(x, DenseVector{denseOf(size, 1, size, valuesOf(values, type), CUSPARSE_ORDER_COL)}); \
    });                                                                                           \
  }                                                                                               \
  cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t x, int64_t* size,      \
                                             Data** values, cudaDataType* type) {                 \
    return guarded([&] {                                                                          \
      put(size, of(x).rows), put(values, of(x).values.data), put(type, of(x).values.type);        \
    });                                                                                           \
  }                                                                                               \
  cusparseStatus_t cusparseCreate##Const##DnMat(cusparse##Const##DnMatDescr_t* a, int64_t rows,   \
                                                int64_t columns, int64_t leading, Data* values,   \
                                                cudaDataType type, cusparseOrder_t order) {       \
    return guarded(                                                                               \
        [&] { create(a, denseOf(rows, columns, leading, valuesOf(values, type), order)); });      \
  }                                                                                               \
  cusparseStatus_t cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t handle, int64_t* rows, \
                                             int64_t* columns, int64_t* leading, Data** values,   \
                                             cudaDataType* type, cusparseOrder_t* order) {        \
    return guarded([&] {                                                                          \
      const Dense& a = of(handle);                                                                \
      put(rows, a.rows), put(columns, a.columns), put(leading, a.leading);                        \
      put(values, a.values.data), put(type, a.values.type);                                       \
      put(order, a.isRowMajor ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);                         \
    });                                                                                           \
  }
ANYWARP_TWINS(, void)
ANYWARP_TWINS(Const, const void)

#define ANYWARP_ARRAY(Kind, State)                                                       \
  cusparseStatus_t cusparseDestroy##Kind(cusparseConst##Kind##Descr_t a) {               \
    return a ? destroy<State>(a) : CUSPARSE_STATUS_SUCCESS;                              \
  }                                                                                      \
  cusparseStatus_t cusparse##Kind##SetValues(cusparse##Kind##Descr_t a, void* values) {  \
    return guarded([&] { of(a).values.data = values; });                                 \
  }                                                                                      \
  cusparseStatus_t cusparse##Kind##GetValues(cusparse##Kind##Descr_t a, void** values) { \
    return guarded([&] { given(values) = of(a).values.data; });                          \
  }                                                                                      \
  cusparseStatus_t cusparseConst##Kind##GetValues(cusparseConst##Kind##Descr_t a,        \
                                                  const void** values) {                 \
    return guarded([&] { given(values) = of(a).values.data; });                          \
  }
ANYWARP_ARRAY(DnVec, DenseVector)
ANYWARP_ARRAY(DnMat, Dense)
ANYWARP_ARRAY(SpVec, SparseVector)
ANYWARP_ARRAY(SpMat, Sparse)

cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t a, void* offsets, void* indices,
                                        void* values) {
  return setPointers(a, CUSPARSE_FORMAT_CSR, offsets, indices, values);
}

cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t a, void* offsets, void* indices,
                                        void* values) {
  return setPointers(a, CUSPARSE_FORMAT_CSC, offsets, indices, values);
}

cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t a, void* rowIndices,
                                        void* columnIndices, void* values) {
  return setPointers(a, CUSPARSE_FORMAT_COO, rowIndices, columnIndices, values);
}

cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t a, int64_t* rows, int64_t* columns,
                                      int64_t* count) {
  return guarded([&] {
    given(rows) = of(a).rows, given(columns) = of(a).columns, given(count) = of(a).count;
  });
}

cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t a, cusparseFormat_t* format) {
  return guarded([&] { given(format) = of(a).format(); });
}

cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t a, cusparseIndexBase_t* base) {
  return guarded([&] { given(base) = cusparseIndexBase_t(of(a).places.base); });
}

cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t a, cusparseSpMatAttribute_t which,
                                           const void* value, size_t bytes) {
  return guarded([&] {
    bool& attribute = attributeOf(a, which, value, bytes);
    require(*static_cast<const unsigned*>(value) <= 1);
    attribute = *static_cast<const unsigned*>(value);
  });
}

cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t a,
                                           cusparseSpMatAttribute_t which, void* value,
                                           size_t bytes) {
  return guarded([&] { *static_cast<unsigned*>(value) = attributeOf(a, which, value, bytes); });
}

cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t a, int count, int64_t stride) {
  return guarded([&] {
    require(count > 0 && stride >= 0);
    of(a).batch = count, of(a).batchStride = stride;
  });
}

cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t a, int* count,
                                              int64_t* stride) {
  return guarded([&] { given(count) = of(a).batch, given(stride) = of(a).batchStride; });
}

cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t a, int count, int64_t offsetStride,
                                            int64_t entryStride) {
  return setBatch(a, CUSPARSE_FORMAT_CSR, count, offsetStride, entryStride);
}

cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t a, int count, int64_t stride) {
  return setBatch(a, CUSPARSE_FORMAT_COO, count, stride, stride);
}

cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t a, int* count) {
  return guarded([&] { given(count) = of(a).batch; });
}
