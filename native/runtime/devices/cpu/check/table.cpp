#include "devices/cpu/check/table.h"

#include <sstream>

namespace anywarp::cpu::check {
namespace {

template <class... Fields>
void readNumbers(std::istream& in, Fields&... fields) {
  auto next = [&](long long number = 0) { return in >> number, number; };
  ((fields = Fields(next())), ...);
}

}  // namespace

std::string Object::describe() const {
  if (kind == Private) return "a private variable";
  if (kind == DynamicShared) return "the dynamic shared memory";
  if (kind == Constant) return name.empty() ? "a constant" : "the constant " + name;
  return (kind == Shared ? "the shared variable " : "the variable ") + name;
}

Table::Table(const std::string& text) {
  std::istringstream in(text);
  for (char row; in >> row;) {
    std::string unused, *last = &unused;
    if (row == 'p') {
      readNumbers(in, places.emplace_back().line);
      last = &places.back().file;
    } else if (row == 'o') {
      Object& object = objects.emplace_back();
      readNumbers(in, object.kind, object.bytes, object.position);
      last = &object.name;
    } else {
      Site& site = sites.emplace_back();
      readNumbers(in, site.action, site.strength, site.releases, site.needsValue, site.bytes,
                  site.alignment, site.place, site.object);
    }
    std::getline(in.ignore(), *last, '\0');
  }
}

}  // namespace anywarp::cpu::check
