#include "platform/system.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace anywarp::platform {

#if defined(__x86_64__)
static bool hasBits(unsigned leaf, unsigned bits) {
  unsigned eax, ebx, ecx, edx;
  return __get_cpuid(leaf, &eax, &ebx, &ecx, &edx) && (ecx & bits) == bits;
}

// Unlike CPUID's bits, the built-in also knows whether the system saves the wide registers.
bool processorSupports(std::string_view level) {
  __builtin_cpu_init();
  bool v2 = __builtin_cpu_supports("sse4.2") && hasBits(1, bit_POPCNT | bit_CMPXCHG16B);
  bool v3 = v2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
            __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
            hasBits(1, bit_F16C | bit_MOVBE) && hasBits(0x80000001, bit_LZCNT);
  bool v4 = v3 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
            __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
            __builtin_cpu_supports("avx512vl");
  return level == "x86-64" || (level == "x86-64-v2" && v2) || (level == "x86-64-v3" && v3) ||
         (level == "x86-64-v4" && v4);
}
#elif defined(__aarch64__)
bool processorSupports(std::string_view level) { return level == "armv8-a"; }
#elif defined(__riscv)
bool processorSupports(std::string_view level) { return level == "rv64gc"; }
#endif

}  // namespace anywarp::platform
