#include "platform/fiber.h"

#include <algorithm>
#include <cstdint>

// Each architecture gives the switch, the first frame of a new fiber, and where that frame's
// saved registers hold the body, its argument and the return address.
// clang-format off
#define ANYWARP_ROUTINE(name, code) \
  asm(".text\n.p2align 4\n.globl " #name "\n.hidden " #name "\n.type " #name ", %function\n" \
      #name ":\n.cfi_startproc\n" code ".cfi_endproc\n.size " #name ", .-" #name "\n")

#if defined(__x86_64__)
ANYWARP_ROUTINE(anywarpSwitchFiber,
  "push %rbp\n push %rbx\n push %r12\n push %r13\n push %r14\n push %r15\n"
  "mov %rsp, (%rdi)\n mov %rsi, %rsp\n"
  "pop %r15\n pop %r14\n pop %r13\n pop %r12\n pop %rbx\n pop %rbp\n ret\n");
ANYWARP_ROUTINE(anywarpEnterFiber, ".cfi_undefined rip\n mov %r14, %rdi\n call *%r15\n ud2\n");
constexpr int kFrameWords = 7, kBody = 0, kArgument = 1, kReturn = 6;

#elif defined(__aarch64__)
#define ANYWARP_REGISTERS(op) \
  op " x19, x20, [sp, 0]\n"  op " x21, x22, [sp, 16]\n"  op " x23, x24, [sp, 32]\n" \
  op " x25, x26, [sp, 48]\n" op " x27, x28, [sp, 64]\n"  op " x29, x30, [sp, 80]\n" \
  op " d8, d9, [sp, 96]\n"   op " d10, d11, [sp, 112]\n" op " d12, d13, [sp, 128]\n" \
  op " d14, d15, [sp, 144]\n"
ANYWARP_ROUTINE(anywarpSwitchFiber,
  "sub sp, sp, 160\n" ANYWARP_REGISTERS("stp") "mov x2, sp\n str x2, [x0]\n mov sp, x1\n"
  ANYWARP_REGISTERS("ldp") "add sp, sp, 160\n ret\n");
ANYWARP_ROUTINE(anywarpEnterFiber, ".cfi_undefined x30\n mov x0, x20\n blr x19\n brk 0\n");
constexpr int kFrameWords = 20, kBody = 0, kArgument = 1, kReturn = 11;

#elif defined(__riscv)
#define ANYWARP_REGISTERS(op) \
  ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11\n" op " s\\n, \\n*8(sp)\n f" op " fs\\n, (13+\\n)*8(sp)\n" \
  ".endr\n" op " ra, 96(sp)\n"
ANYWARP_ROUTINE(anywarpSwitchFiber,
  "addi sp, sp, -208\n" ANYWARP_REGISTERS("sd") "sd sp, 0(a0)\n mv sp, a1\n"
  ANYWARP_REGISTERS("ld") "addi sp, sp, 208\n ret\n");
ANYWARP_ROUTINE(anywarpEnterFiber, ".cfi_undefined ra\n mv a0, s2\n jalr s1\n unimp\n");
constexpr int kFrameWords = 26, kBody = 1, kArgument = 2, kReturn = 12;
#endif
// clang-format on

extern "C" void anywarpEnterFiber();

namespace anywarp::platform {

FiberContext makeFiber(char* top, void (*body)(void*), void* argument) {
  void** frame = reinterpret_cast<void**>(uintptr_t(top) & ~uintptr_t(15)) - kFrameWords;
  std::fill_n(frame, kFrameWords, nullptr);
  frame[kBody] = reinterpret_cast<void*>(body);
  frame[kArgument] = argument;
  frame[kReturn] = reinterpret_cast<void*>(&anywarpEnterFiber);
  return frame;
}

}  // namespace anywarp::platform
