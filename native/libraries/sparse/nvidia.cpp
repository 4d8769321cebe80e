// SpMV and SpMM by NVIDIA's cuSPARSE, where it is installed and the device is NVIDIA's.
#include <map>
#include <memory>
#include <mutex>

#include "base/vendor.h"
#include "sparse/products.h"

namespace anywarp::sparse {
namespace {

const library::VendorLibrary& vendor() {
  static const library::VendorLibrary library({"libcusparse.so.12"});
  return library;
}

#define ANYWARP_VENDOR(name) ((decltype(&name))vendor().find(#name))

// The product in the vendor's descriptors. One that it rejects stays null, and fails the call.
class Described {
 public:
  explicit Described(const Product& product) : p_(product) {
    // A transposed or conjugated matrix is given as the one that is stored, with an operation.
    const Sparse& a = p_.a;
    bool isTransposed = a.isByColumn || a.isConjugated;
    opA_ =
        a.isConjugated ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : cusparseOperation_t(isTransposed);
    int64_t rows = isTransposed ? a.columns : a.rows, columns = isTransposed ? a.rows : a.columns;
    auto base = cusparseIndexBase_t(a.places.base);
    if (!a.isCompressed)
      ANYWARP_VENDOR(cusparseCreateCoo)(&a_, rows, columns, a.count, a.lines.data, a.places.data,
                                        a.values.data, a.places.type(), base, a.values.type);
    else
      (a.isByColumn == isTransposed ? ANYWARP_VENDOR(cusparseCreateCsr)
                                    : ANYWARP_VENDOR(cusparseCreateCsc))(
          &a_, rows, columns, a.count, a.lines.data, a.places.data, a.values.data, a.lines.type(),
          a.places.type(), base, a.values.type);
    describe(p_.b, x_, b_), describe(p_.c, y_, c_);
  }

  ~Described() {
    if (a_) ANYWARP_VENDOR(cusparseDestroySpMat)(a_);
    for (auto vector : {x_, y_})
      if (vector) ANYWARP_VENDOR(cusparseDestroyDnVec)(vector);
    for (auto matrix : {b_, c_})
      if (matrix) ANYWARP_VENDOR(cusparseDestroyDnMat)(matrix);
  }

  // With a vendor's function for vectors, and its twin for matrices.
  template <class ForVectors, class ForMatrices, class Last>
  cusparseStatus_t call(cusparseHandle_t handle, ForVectors forVectors, ForMatrices forMatrices,
                        Last last) const {
    auto pointer = [](const Scalar& s) { return s.onDevice ? s.onDevice : s.bytes; };
    if (areVectors())
      return forVectors(handle, opA_, pointer(p_.alpha), a_, x_, pointer(p_.beta), y_, p_.compute,
                        CUSPARSE_SPMV_ALG_DEFAULT, last);
    return forMatrices(handle, opA_, CUSPARSE_OPERATION_NON_TRANSPOSE, pointer(p_.alpha), a_, b_,
                       pointer(p_.beta), c_, p_.compute, CUSPARSE_SPMM_ALG_DEFAULT, last);
  }

 private:
  bool areVectors() const { return p_.c.columns == 1 && !p_.b.isRowMajor && !p_.c.isRowMajor; }

  void describe(const Dense& d, cusparseDnVecDescr_t& vector, cusparseDnMatDescr_t& matrix) {
    if (areVectors())
      ANYWARP_VENDOR(cusparseCreateDnVec)(&vector, d.rows, d.values.data, d.values.type);
    else
      ANYWARP_VENDOR(cusparseCreateDnMat)(&matrix, d.rows, d.columns, d.leading, d.values.data,
                                          d.values.type,
                                          d.isRowMajor ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
  }

  const Product& p_;
  cusparseOperation_t opA_;
  cusparseSpMatDescr_t a_ = nullptr;
  cusparseDnVecDescr_t x_ = nullptr, y_ = nullptr;
  cusparseDnMatDescr_t b_ = nullptr, c_ = nullptr;
};

}  // namespace

bool forwardToNvidia(const char* name, const Product& p, cudaStream_t stream) {
  // The vendor's library prints a complaint about what it does not take.
  bool isUniform = p.a.values.type == p.compute && p.b.values.type == p.compute &&
                   p.c.values.type == p.compute && p.a.lines.isWide == p.a.places.isWide;
  bool isConjugatedReal = p.a.isConjugated && !library::isComplex(p.compute);
  if (!isUniform || isConjugatedReal || p.b.isConjugated || !p.a.count || !p.c.columns)
    return false;
  if (!library::canForward(stream) || !vendor()) return false;

  static std::mutex mutex;
  static auto& handles = *new std::map<int, cusparseHandle_t>;
  std::lock_guard lock(mutex);
  int device;
  library::check(cudaGetDevice(&device));
  cusparseHandle_t& handle = handles[device];
  cusparseStatus_t status = CUSPARSE_STATUS_NOT_INITIALIZED;
  size_t bytes = 0;
  std::unique_ptr<Described> described;
  library::forward(stream, name + std::string("_bufferSize"), [&](void* on) {
    if (!handle && (status = ANYWARP_VENDOR(cusparseCreate)(&handle))) return;
    ANYWARP_VENDOR(cusparseSetStream)(handle, cudaStream_t(on));
    ANYWARP_VENDOR(cusparseSetPointerMode)(handle, cusparsePointerMode_t(!!p.alpha.onDevice));
    described = std::make_unique<Described>(p);
    status = described->call(handle, ANYWARP_VENDOR(cusparseSpMV_bufferSize),
                             ANYWARP_VENDOR(cusparseSpMM_bufferSize), &bytes);
  });
  if (status) return false;
  library::Scratch buffer(bytes, stream);
  library::forward(stream, name, [&](void*) {
    status = described->call(handle, ANYWARP_VENDOR(cusparseSpMV), ANYWARP_VENDOR(cusparseSpMM),
                             buffer.as<void>());
    described.reset();
  });
  if (status) throw status;
  return true;
}

}  // namespace anywarp::sparse
