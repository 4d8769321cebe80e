#include "platform/faults.h"

#include <signal.h>

namespace anywarp::platform {
namespace {

FaultHandler kernelHandler;
struct sigaction previous[NSIG];

void onSignal(int signal, siginfo_t* details, void* context) {
  bool isMemory = signal == SIGSEGV || signal == SIGBUS;
  kernelHandler(isMemory ? FaultKind::Memory : FaultKind::Instruction, details->si_addr);
  const struct sigaction& next = previous[signal];
  if (next.sa_flags & SA_SIGINFO) return next.sa_sigaction(signal, details, context);
  if (next.sa_handler != SIG_DFL && next.sa_handler != SIG_IGN) return next.sa_handler(signal);
  sigaction(signal, &next, nullptr);
  // A real fault comes again when the instruction is retried; one that was sent does not.
  if (details->si_code <= 0) raise(signal);
}

}  // namespace

void installFaultHandler(FaultHandler handler) {
  kernelHandler = handler;
  struct sigaction action = {};
  action.sa_sigaction = onSignal;
  // The handler leaves by switching stacks, so nothing would unblock the signal again.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigaction(signal, &action, &previous[signal]);
}

SignalStack::SignalStack() {
  stack_t stack;
  if (sigaltstack(nullptr, &stack) != 0 || !(stack.ss_flags & SS_DISABLE)) return;
  memory_.resize(64 << 10);
  stack = {memory_.data(), 0, memory_.size()};
  sigaltstack(&stack, nullptr);
}

SignalStack::~SignalStack() {
  stack_t none = {nullptr, SS_DISABLE, 0};
  if (!memory_.empty()) sigaltstack(&none, nullptr);
}

}  // namespace anywarp::platform
