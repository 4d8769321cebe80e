// Errors.
#pragma once

#include <sycl/detail/basics.hpp>

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

namespace sycl {

enum class errc {
  success,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch,
};

}  // namespace sycl

template <>
struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl {

class context;

ANYWARP_SYCL_LIBRARY const std::error_category& sycl_category() noexcept;
inline std::error_code make_error_code(errc code) noexcept { return {int(code), sycl_category()}; }

class ANYWARP_SYCL_LIBRARY exception : public virtual std::exception {
 public:
  exception(std::error_code code, const std::string& what = "");
  exception(int code, const std::error_category& category, const std::string& what = "");
  exception(const context& where, std::error_code code, const std::string& what = "");
  exception(const context& where, int code, const std::error_category& category,
            const std::string& what = "");
  ~exception() override;

  const std::error_code& code() const noexcept { return code_; }
  const std::error_category& category() const noexcept { return code_.category(); }
  const char* what() const noexcept override;
  bool has_context() const noexcept;
  context get_context() const;

 private:
  struct Details;
  std::error_code code_;
  std::shared_ptr<const Details> details_;
};

class exception_list {
  using Errors = std::vector<std::exception_ptr>;

 public:
  using value_type = std::exception_ptr;
  using reference = value_type&;
  using const_reference = const value_type&;
  using size_type = size_t;
  using iterator = Errors::const_iterator;
  using const_iterator = iterator;

  explicit exception_list(Errors errors) : errors_(std::move(errors)) {}

  size_t size() const { return errors_.size(); }
  iterator begin() const { return errors_.begin(); }
  iterator end() const { return errors_.end(); }

 private:
  Errors errors_;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {
[[noreturn]] ANYWARP_SYCL_LIBRARY void fail(errc code, const char* what);
}

}  // namespace sycl
