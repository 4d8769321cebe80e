// The primitives that need variables or a stack, which stage 2 must place before it links the rest.
#include "devices/amd/mailbox_abi.h"
#include "library.h"

using anywarp::amd::Mailbox;

extern "C" {
extern Mailbox __anywarp_services;
int __anywarp_post(Mailbox*, const char* format, const char* arguments, int isError);
unsigned __anywarp_thread_x(), __anywarp_thread_y(), __anywarp_thread_z();
unsigned __anywarp_block_x(), __anywarp_block_y(), __anywarp_block_z();
[[noreturn]] void __anywarp_end_wave();
void __anywarp_barrier();
extern __attribute__((address_space(3))) unsigned __anywarp_votes;
}

// A trap would end the whole process, where CUDA returns an error.
[[noreturn]] static void failWith(unsigned code) {
  __atomic_store_n(&__anywarp_services.fault, code, __ATOMIC_RELEASE);
  __anywarp_end_wave();
}

constexpr unsigned kAssertionFailed = 710, kLaunchFailed = 719;

ANYWARP_LIBRARY void __anywarp_trap() { failWith(kLaunchFailed); }
ANYWARP_LIBRARY void __anywarp_bad_call() { failWith(kLaunchFailed); }

ANYWARP_LIBRARY int __anywarp_printf(const char* format, const char* arguments) {
  return __anywarp_post(&__anywarp_services, format, arguments, false);
}

ANYWARP_LIBRARY void __anywarp_assert_failed(const char* condition, const char* file, unsigned line,
                                             const char* function) {
  struct {
    const char* file;
    unsigned line;
    const char* function;
    unsigned place[6];
    const char* condition;
  } arguments = {file,
                 line,
                 function,
                 {__anywarp_block_x(), __anywarp_block_y(), __anywarp_block_z(),
                  __anywarp_thread_x(), __anywarp_thread_y(), __anywarp_thread_z()},
                 condition};
  __anywarp_post(&__anywarp_services,
                 "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
                 reinterpret_cast<const char*>(&arguments), true);
  failWith(kAssertionFailed);
}

// Any thread may be the only one left, so all of them clear the count.
ANYWARP_LIBRARY unsigned __anywarp_barrier_count(int vote) {
  __atomic_store_n(&__anywarp_votes, 0, __ATOMIC_RELAXED);
  __anywarp_barrier();
  if (vote) __atomic_fetch_add(&__anywarp_votes, 1, __ATOMIC_RELAXED);
  __anywarp_barrier();
  unsigned count = __atomic_load_n(&__anywarp_votes, __ATOMIC_RELAXED);
  __anywarp_barrier();
  return count;
}
