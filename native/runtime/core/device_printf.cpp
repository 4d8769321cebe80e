#include "core/device_printf.h"

#include <cstdio>
#include <cstring>

namespace anywarp {
namespace {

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

template <class T>
void append(std::string& out, const std::string& specification, T value) {
  int length = snprintf(nullptr, 0, specification.c_str(), value);
  if (length <= 0) return;
  out.resize(out.size() + length);
  snprintf(&out[out.size() - length], length + 1, specification.c_str(), value);
}

// Consumes one conversion, which `format` points at, and returns what follows it.
const char* convert(std::string& out, const char* format, Arguments& arguments,
                    const FindText& findText) {
  const char* at = format + 1;
  std::string specification = "%";
  for (; *at && strchr("-+ #.*0123456789", *at); at++) {
    std::string piece = *at == '*' ? std::to_string(arguments.take<int>()) : std::string(1, *at);
    // A negative precision counts as none.
    if (*at == '*' && specification.back() == '.' && piece[0] == '-') {
      specification.pop_back();
    } else {
      specification += piece;
    }
  }
  std::string size(at, strspn(at, "hlLjzt"));
  at += size.size();
  char conversion = *at;
  if (!conversion) return at;
  if (strchr("diouxX", conversion) && size.find_first_not_of('h') != size.npos) {
    append(out, specification + "ll" + conversion, arguments.take<long long>());
  } else if (strchr("diouxX", conversion)) {
    append(out, specification + size + conversion, arguments.take<int>());
  } else if (strchr("fFeEgGaA", conversion)) {
    append(out, specification + conversion, arguments.take<double>());
  } else if (conversion == 'c') {
    append(out, specification + conversion, arguments.take<int>());
  } else if (conversion == 's' && findText) {
    append(out, specification + conversion, findText(arguments.take<const char*>()));
  } else if (conversion == 's' || conversion == 'p') {
    append(out, specification + conversion, arguments.take<const char*>());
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
