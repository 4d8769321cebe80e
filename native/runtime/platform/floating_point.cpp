#include "platform/system.h"

namespace anywarp::platform {
namespace {

#if defined(__x86_64__)
constexpr uint64_t kStandard = 0x1f80, kStatusBits = 0x3f;
uint64_t readControl() { return __builtin_ia32_stmxcsr(); }
void writeControl(uint64_t control) { __builtin_ia32_ldmxcsr(control); }
#elif defined(__aarch64__)
constexpr uint64_t kStandard = 0, kStatusBits = 0;
uint64_t readControl() {
  uint64_t control;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  return control;
}
void writeControl(uint64_t control) { asm volatile("msr fpcr, %0" : : "r"(control)); }
#elif defined(__riscv)
constexpr uint64_t kStandard = 0, kStatusBits = 0;
uint64_t readControl() {
  uint64_t control;
  asm volatile("frrm %0" : "=r"(control));
  return control;
}
void writeControl(uint64_t control) { asm volatile("fsrm %0" : : "r"(control)); }
#else
#error "anywarp's runtime supports x86-64, aarch64 and riscv64"
#endif

bool isStandard(uint64_t control) { return (control & ~kStatusBits) == kStandard; }

}  // namespace

StandardFloatingPoint::StandardFloatingPoint() : saved_(readControl()) {
  if (!isStandard(saved_)) writeControl(kStandard);
}

StandardFloatingPoint::~StandardFloatingPoint() {
  if (!isStandard(saved_)) writeControl(saved_);
}

}  // namespace anywarp::platform
