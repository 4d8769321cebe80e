#include "core/device_printf.h"

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace anywarp {
namespace {

// More would likely be a wrong argument for a `*`, and could take gigabytes.
constexpr long long kWidest = 1 << 20;

class Arguments {
 public:
  explicit Arguments(const char* packed) : packed_(packed) {}

  template <class T>
  T take() {
    T value = {};
    offset_ = (offset_ + sizeof value - 1) / sizeof value * sizeof value;
    if (packed_) memcpy(&value, packed_ + offset_, sizeof value);
    offset_ += sizeof value;
    taken++;
    return value;
  }

  int taken = 0;

 private:
  const char* packed_;
  size_t offset_ = 0;
};

// Reads a width or a precision.
long long takeNumber(const char*& at, Arguments& arguments) {
  if (*at == '*') return at++, arguments.take<int>();
  long long number = 0;
  for (; *at >= '0' && *at <= '9'; at++)
    number = std::min<long long>(number * 10 + *at - '0', INT_MAX);
  return number;
}

// Consumes one conversion, which `format` points at, and returns what follows it. One that is
// unknown or too wide is printed as it stands.
const char* convert(std::string& out, const char* format, Arguments& arguments,
                    const FindText& findText) {
  const char* at = format + 1 + strspn(format + 1, "-+ #0");
  std::string specification(format, at);
  long long width = takeNumber(at, arguments);
  // A negative precision counts as none.
  long long precision = *at == '.' ? takeNumber(++at, arguments) : -1;
  if (width) specification += std::to_string(width);
  if (precision >= 0) specification += "." + std::to_string(precision);
  std::string size(at, strspn(at, "hlLjzt"));
  at += size.size();
  char conversion = *at;
  if (!conversion) return at;
  bool isTooWide = std::abs(width) > kWidest || (precision > kWidest && conversion != 's');
  auto append = [&](const std::string& whole, auto value) {
    if (isTooWide) return void(out.append(format, at + 1));
    int length = snprintf(nullptr, 0, whole.c_str(), value);
    if (length <= 0) return;
    out.resize(out.size() + length);
    snprintf(&out[out.size() - length], length + 1, whole.c_str(), value);
  };
  if (strchr("diouxX", conversion) && size.find_first_not_of('h') != size.npos) {
    append(specification + "ll" + conversion, arguments.take<long long>());
  } else if (strchr("diouxX", conversion)) {
    append(specification + size + conversion, arguments.take<int>());
  } else if (strchr("fFeEgGaA", conversion)) {
    append(specification + conversion, arguments.take<double>());
  } else if (conversion == 'c') {
    append(specification + conversion, arguments.take<int>());
  } else if (conversion == 's' && findText) {
    append(specification + conversion, findText(arguments.take<const char*>()));
  } else if (conversion == 's' || conversion == 'p') {
    append(specification + conversion, arguments.take<const char*>());
  } else {
    out.append(conversion == '%' ? at : format, at + 1);
  }
  return at + 1;
}

}  // namespace

int formatDevicePrintf(std::string& out, const char* format, const char* packed,
                       const FindText& findText) {
  if (!format) return -1;
  Arguments arguments(packed);
  while (*format) {
    size_t plain = strcspn(format, "%");
    out.append(format, plain);
    format += plain;
    if (*format) format = convert(out, format, arguments, findText);
  }
  return arguments.taken;
}

}  // namespace anywarp
