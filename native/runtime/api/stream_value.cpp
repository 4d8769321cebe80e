// Writes and waits on a word of memory, in stream order.
#include <cstring>
#include <thread>

#include "core/host_backed.h"
#include "core/memory.h"
#include "core/transfer.h"
#include "devices/cpu/check/checker.h"
#include "entries.h"

namespace anywarp::api {
namespace {

template <class Word>
void write(cudaStream_t stream, void* to, Word value) {
  require(uintptr_t(to) % sizeof value == 0);
  std::shared_ptr<char[]> staging(new char[sizeof value]);
  memcpy(staging.get(), &value, sizeof value);
  Copy copy = {rowsAt(to), rowsAt(staging.get()), {sizeof value}, staging};
  submitCopy(copy, cudaMemcpyHostToDevice, stream, Blocking::No);
}

template <class Word>
bool holds(Word seen, unsigned test, Word value, Word mask) {
  if (test == hipStreamWaitValueGte) return std::make_signed_t<Word>((seen & mask) - value) >= 0;
  if (test == hipStreamWaitValueEq) return (seen & mask) == value;
  if (test == hipStreamWaitValueAnd) return seen & value & mask;
  return ~(seen | value) & mask;
}

template <class Word>
void wait(cudaStream_t handle, void* at, Word value, unsigned test, Word mask) {
  std::shared_ptr<Stream> stream = findStream(handle);
  std::optional<memory::Allocation> found = memory::find(at);
  require(found && uintptr_t(at) % sizeof value == 0 && test <= hipStreamWaitValueNor);
  if (found->kind != MemoryKind::Pinned && found->kind != MemoryKind::Registered &&
      !isHostBacked(found->context->device))
    fail(cudaErrorNotSupported,
         "on a GPU, a stream can wait for a value only in pinned host memory");
  if (isChecking()) at = const_cast<char*>(cpu::check::reachable(static_cast<char*>(at)));
  stream->submit(HostCall{[=, device = &stream->context.device] {
    const Word* word = static_cast<const Word*>(at);
    while (!device->fault && !holds(__atomic_load_n(word, __ATOMIC_ACQUIRE), test, value, mask))
      std::this_thread::sleep_for(std::chrono::microseconds(20));
  }});
}

}  // namespace

void StreamWriteValue32(cudaStream_t stream, void* to, uint32_t value, unsigned) {
  write(stream, to, value);
}
void StreamWriteValue64(cudaStream_t stream, void* to, uint64_t value, unsigned) {
  write(stream, to, value);
}
void StreamWaitValue32(cudaStream_t stream, void* at, uint32_t value, unsigned flags,
                       uint32_t mask) {
  wait(stream, at, value, flags, mask);
}
void StreamWaitValue64(cudaStream_t stream, void* at, uint64_t value, unsigned flags,
                       uint64_t mask) {
  wait(stream, at, value, flags, mask);
}

}  // namespace anywarp::api
