#include "sycl/errors.h"

#include <atomic>
#include <cstdio>
#include <optional>

extern "C" const char* anywarpTakeMessage();

namespace sycl {
namespace {

std::atomic<cudaError_t> lastRaised{cudaSuccess};

struct Category final : std::error_category {
  const char* name() const noexcept override { return "sycl"; }
  std::string message(int code) const override {
    static const char* const names[] = {"success",
                                        "runtime",
                                        "kernel",
                                        "accessor",
                                        "nd_range",
                                        "event",
                                        "kernel_argument",
                                        "build",
                                        "invalid",
                                        "memory_allocation",
                                        "platform",
                                        "profiling",
                                        "feature_not_supported",
                                        "kernel_not_supported",
                                        "backend_mismatch"};
    return size_t(code) < std::size(names) ? names[code] : "unknown";
  }
};

errc kindOf(cudaError_t code) {
  switch (code) {
    case cudaErrorInvalidValue:
      return errc::invalid;
    case cudaErrorMemoryAllocation:
      return errc::memory_allocation;
    case cudaErrorLaunchOutOfResources:
      return errc::nd_range;
    case cudaErrorNotSupported:
      return errc::kernel_not_supported;
    default:
      return errc::runtime;
  }
}

}  // namespace

const std::error_category& sycl_category() noexcept {
  static const Category& category = *new Category;
  return category;
}

struct exception::Details {
  std::string what;
  std::optional<context> where;
};

exception::exception(std::error_code code, const std::string& what)
    : code_(code), details_(new Details{what.empty() ? code.message() : what, {}}) {}
exception::exception(int code, const std::error_category& category, const std::string& what)
    : exception(std::error_code(code, category), what) {}
exception::exception(const context& where, std::error_code code, const std::string& what)
    : code_(code), details_(new Details{what.empty() ? code.message() : what, where}) {}
exception::exception(const context& where, int code, const std::error_category& category,
                     const std::string& what)
    : exception(where, std::error_code(code, category), what) {}
exception::~exception() = default;

const char* exception::what() const noexcept { return details_->what.c_str(); }
bool exception::has_context() const noexcept { return details_->where.has_value(); }

context exception::get_context() const {
  if (!has_context()) detail::fail(errc::invalid, "the exception has no context");
  return *details_->where;
}

namespace detail {

void fail(errc code, const char* what) { throw exception(code, what); }

exception errorFor(cudaError_t code, const char* doing) {
  lastRaised = code;
  std::string reason = anywarpTakeMessage();
  if (reason.empty()) reason = cudaGetErrorString(code);
  return {kindOf(code), std::string("cannot ") + doing + ": " + reason};
}

bool isNews(cudaError_t code) {
  return code && code != lastRaised && code != cudaErrorCudartUnloading;
}

void reportAndTerminate(const exception_list& errors) noexcept {
  fflush(stdout);
  for (const std::exception_ptr& each : errors) {
    const char* what = "an exception of unknown type";
    try {
      std::rethrow_exception(each);
    } catch (const std::exception& error) {
      what = error.what();
    } catch (...) {
    }
    fprintf(stderr, "anywarp: error: unhandled asynchronous SYCL error: %s\n", what);
  }
  std::terminate();
}

}  // namespace detail
}  // namespace sycl
