// Catches hardware faults in kernels, and leaves the program's own faults to the program.
#pragma once

#include <vector>

namespace anywarp::platform {

enum class FaultKind { Memory, Instruction };

// Called in the signal handler. It leaves for good if the fault is a kernel's, else it returns.
using FaultHandler = void (*)(FaultKind kind, void* address);

void installFaultHandler(FaultHandler handler);

// Lets the handler run on this thread even when the fault is a stack overflow.
class SignalStack {
 public:
  SignalStack();
  SignalStack(const SignalStack&) = delete;
  ~SignalStack();

 private:
  std::vector<char> memory_;
};

}  // namespace anywarp::platform
