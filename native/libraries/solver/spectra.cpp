// Eigenvalues of symmetric and Hermitian matrices, and singular values.
#include <cfloat>
#include <cmath>

#include "solver/task.h"

namespace anywarp::solver {
namespace {

using Job = cusolverEigMode_t;

char jobLetter(Job job) {
  require(unsigned(job) <= CUSOLVER_EIG_MODE_VECTOR, "jobz");
  return "NV"[job];
}

// Divide and conquer, under LAPACK's name for the type.
class Eigensolver {
 public:
  Eigensolver(const Task& task, cudaDataType type, const char* ending)
      : routine_(task.routine((isComplex(type) ? "he" : "sy") + std::string(ending))),
        isComplex_(isComplex(type)) {}

  int operator()(const Arguments& arguments) const {
    return routine_.withWork(arguments, {-1, isComplex_, true});
  }

 private:
  Fortran routine_;
  bool isComplex_;
};

// LAPACK's bound on the error stands for what Jacobi's method would leave off the diagonal.
void noteResidual(Jacobi* jacobi, cudaDataType type, const void* values, int64_t count) {
  if (!jacobi) return;
  double norm = 0;
  for (int64_t i = 0; i < count; i++)
    norm = std::hypot(norm, valueAt(elementOf(values, realOf(type), i), type));
  jacobi->residual = norm * (realOf(type) == CUDA_R_32F ? FLT_EPSILON : DBL_EPSILON);
}

void eigenvalues(Call& call, Job jobz, Fill uplo, int64_t n, void* a, int64_t lda, void* w,
                 int* info, std::shared_ptr<Jacobi> jacobi, int64_t count) {
  char job = jobLetter(jobz), half = letterOf(uplo);
  Task task(call, {{n, "n"}, {count, "count"}});
  a = task.matrix(a, n, n * count, lda, "A"), w = task.reals(w, n * count, "W");
  task.run(info, count, [=, type = call.type, f = Eigensolver(task, call.type, "evd")](int64_t i) {
    void* values = elementOf(w, realOf(type), i * n);
    int found = f({job, half, n, elementOf(a, type, 0, i * n, lda), lda, values});
    noteResidual(jacobi.get(), type, values, n);
    return found;
  });
}

void generalised(Call& call, cusolverEigType_t itype, Job jobz, Fill uplo, int64_t n, void* a,
                 int64_t lda, void* b, int64_t ldb, void* w, int* info,
                 std::shared_ptr<Jacobi> jacobi) {
  require(itype >= CUSOLVER_EIG_TYPE_1 && itype <= CUSOLVER_EIG_TYPE_3, "itype");
  char job = jobLetter(jobz), half = letterOf(uplo);
  Task task(call, {{n, "n"}});
  a = task.matrix(a, n, n, lda, "A"), b = task.matrix(b, n, n, ldb, "B"), w = task.reals(w, n, "W");
  task.run(info, [=, type = call.type, f = Eigensolver(task, call.type, "gvd")] {
    int found = f({int(itype), job, half, n, a, lda, b, ldb, w});
    noteResidual(jacobi.get(), type, w, n);
    return found;
  });
}

Fortran::Workspace svdArrays(cudaDataType type, int64_t m, int64_t n) {
  return {isComplex(type) ? 5 * std::min(m, n) : -1};
}

// Unlike gesvd, this takes wide matrices and gives V itself.
void jacobiSvd(Call& call, Job jobz, bool isThin, int64_t m, int64_t n, void* a, int64_t lda,
               void* s, void* u, int64_t ldu, void* v, int64_t ldv, int* info, gesvdjInfo_t params,
               int64_t count) {
  char job = jobLetter(jobz) == 'N' ? 'N' : isThin ? 'S' : 'A';
  Task task(call, {{m, "m"}, {n, "n"}, {count, "count"}});
  int64_t rank = std::min(m, n), left = isThin ? rank : m, right = isThin ? rank : n;
  a = task.matrix(a, m, n * count, lda, "A"), s = task.reals(s, rank * count, "S");
  if (job == 'N') {
    left = right = 0, ldu = 1;
  } else {
    u = task.matrix(u, m, left * count, ldu, "U", Access::Out);
    v = task.matrix(v, n, right * count, ldv, "V", Access::Out);
  }
  task.run(info, count,
           [=, type = call.type, f = task.routine("gesvd"), flip = task.routine("omatcopy"),
            jacobi = Handles<Jacobi>::find(params)](int64_t i) {
             if (!rank) return 0;
             Spare vt(type, right, n);
             void* values = elementOf(s, realOf(type), i * rank);
             int found =
                 f.withWork({job, job, m, n, elementOf(a, type, 0, i * n, lda), lda, values,
                             elementOf(u, type, 0, i * left, ldu), ldu, vt.start(), vt.leading},
                            svdArrays(type, m, n));
             if (right)
               flip({'C', 'C', right, n, Argument(type, 1), vt.start(), vt.leading,
                     elementOf(v, type, 0, i * right, ldv), ldv});
             noteResidual(jacobi.get(), type, values, rank);
             return found;
           });
}

}  // namespace

void syevd(Call& call, Job jobz, Fill uplo, int64_t n, void* a, int64_t lda, void* w, int* info) {
  eigenvalues(call, jobz, uplo, n, a, lda, w, info, nullptr, 1);
}

void syevj(Call& call, Job jobz, Fill uplo, int64_t n, void* a, int64_t lda, void* w, int* info,
           syevjInfo_t params) {
  syevjBatched(call, jobz, uplo, n, a, lda, w, info, params, 1);
}

void syevjBatched(Call& call, Job jobz, Fill uplo, int64_t n, void* a, int64_t lda, void* w,
                  int* info, syevjInfo_t params, int64_t count) {
  eigenvalues(call, jobz, uplo, n, a, lda, w, info, Handles<Jacobi>::find(params), count);
}

// Finds them all, and moves those in the range to the front.
void syevdx(Call& call, Job jobz, cusolverEigRange_t range, Fill uplo, int64_t n, void* a,
            int64_t lda, double vl, double vu, int64_t il, int64_t iu, int* found, void* w,
            int* info) {
  char job = jobLetter(jobz), half = letterOf(uplo);
  require(range >= CUSOLVER_EIG_RANGE_ALL && range <= CUSOLVER_EIG_RANGE_V, "range");
  bool isByValue = range == CUSOLVER_EIG_RANGE_V;
  if (isByValue && isCapturing(call.stream))
    refuse(std::string("capturing ") + call.entry.name + " with a range of values");
  Task task(call, {{n, "n"}});
  a = task.matrix(a, n, n, lda, "A"), w = task.reals(w, n, "W");
  require(!isByValue || !n || vl < vu, "vu"), require(found, "found");
  if (range != CUSOLVER_EIG_RANGE_I) il = 1, iu = n;
  require(il >= 1 && il <= std::max<int64_t>(n, 1), "il"),
      require(iu >= std::min(n, il) && iu <= n, "iu");
  *found = iu - il + 1;
  task.run(info, [=, type = call.type, f = Eigensolver(task, call.type, "evd")] {
    if (int failure = f({job, half, n, a, lda, w})) return failure;
    auto value = [&](int64_t i) { return elementOf(w, realOf(type), i); };
    int64_t kept = 0;
    for (int64_t i = il - 1; i < iu; i++) {
      if (double x = valueAt(value(i), type); isByValue && (x <= vl || x > vu)) continue;
      if (job == 'V')
        memmove(elementOf(a, type, 0, kept, lda), elementOf(a, type, 0, i, lda), n * bytesOf(type));
      memmove(value(kept++), value(i), bytesOf(realOf(type)));
    }
    if (isByValue) *found = kept;
    return 0;
  });
  if (isByValue) check(cudaStreamSynchronize(call.stream));
}

void sygvd(Call& call, cusolverEigType_t itype, Job jobz, Fill uplo, int64_t n, void* a,
           int64_t lda, void* b, int64_t ldb, void* w, int* info) {
  generalised(call, itype, jobz, uplo, n, a, lda, b, ldb, w, info, nullptr);
}

void sygvj(Call& call, cusolverEigType_t itype, Job jobz, Fill uplo, int64_t n, void* a,
           int64_t lda, void* b, int64_t ldb, void* w, int* info, syevjInfo_t params) {
  generalised(call, itype, jobz, uplo, n, a, lda, b, ldb, w, info, Handles<Jacobi>::find(params));
}

void gesvd(Call& call, signed char jobu, signed char jobvt, int64_t m, int64_t n, void* a,
           int64_t lda, void* s, void* u, int64_t ldu, void* vt, int64_t ldvt, int* info) {
  char left = toupper(jobu), right = toupper(jobvt);
  require(left && strchr("ASON", left), "jobu");
  require(right && strchr(left == 'O' ? "ASN" : "ASON", right), "jobvt");
  Task task(call, {{m, "m"}, {n, "n"}});
  require(m >= n, "m");
  a = task.matrix(a, m, n, lda, "A"), s = task.reals(s, n, "S");
  auto isKept = [](char job) { return job == 'A' || job == 'S'; };
  if (isKept(left)) u = task.matrix(u, m, left == 'A' ? m : n, ldu, "U", Access::Out);
  if (isKept(right)) vt = task.matrix(vt, n, n, ldvt, "VT", Access::Out);
  task.run(info, [=, type = call.type, f = task.routine("gesvd")] {
    return f.withWork(
        {left, right, m, n, a, lda, s, u, isKept(left) ? ldu : 1, vt, isKept(right) ? ldvt : 1},
        svdArrays(type, m, n));
  });
}

void gesvdj(Call& call, Job jobz, int64_t econ, int64_t m, int64_t n, void* a, int64_t lda, void* s,
            void* u, int64_t ldu, void* v, int64_t ldv, int* info, gesvdjInfo_t params) {
  jacobiSvd(call, jobz, econ, m, n, a, lda, s, u, ldu, v, ldv, info, params, 1);
}

void gesvdjBatched(Call& call, Job jobz, int64_t m, int64_t n, void* a, int64_t lda, void* s,
                   void* u, int64_t ldu, void* v, int64_t ldv, int* info, gesvdjInfo_t params,
                   int64_t count) {
  jacobiSvd(call, jobz, false, m, n, a, lda, s, u, ldu, v, ldv, info, params, count);
}

}  // namespace anywarp::solver
