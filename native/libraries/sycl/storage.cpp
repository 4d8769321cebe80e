#include "sycl/storage.h"

#include <new>

namespace sycl::detail {
namespace {

// Enough for any vec, should the buffer be reinterpreted.
constexpr size_t kLeastAlignment = 64;

template <class T, class Test>
void eraseIf(std::vector<T>& from, Test test) {
  from.erase(std::remove_if(from.begin(), from.end(), test), from.end());
}

}  // namespace

Storage::Storage(size_t bytes, size_t alignment, void* host, std::shared_ptr<const void> owner)
    : bytes_(bytes),
      alignment_(std::max(alignment, kLeastAlignment)),
      given_(host),
      owner_(std::move(owner)),
      host_{host, host != nullptr, nullptr} {}

Storage::~Storage() {
  Commands users = conflicts({true, false, 0}, false);
  bool isSound = true;
  for (const auto& each : users) isSound &= each->wait();
  // Another kernel's fault loses the device's copy too.
  for (auto& [ordinal, copy] : onDevices_) {
    cudaError_t code = copy.isCurrent ? cudaStreamQuery(copy.queue->stream) : cudaSuccess;
    if (code && code != cudaErrorNotReady) isSound = copy.queue->noteWait(code);
  }
  try {
    if (isSound) writeBack();
  } catch (...) {
    reportAndTerminate(exception_list({std::current_exception()}));
  }
  // The program is about to read results that may be missing.
  for (const auto& each : users) each->queue->terminateIfUnhandled();
  for (auto& [ordinal, copy] : onDevices_) release(copy.address);
  if (host_.address != given_) operator delete(host_.address, std::align_val_t(alignment_));
}

void Storage::writeBack() {
  if (!writesBack || (finalData ? !*finalData : !given_)) return;
  if (finalData && !host_.isCurrent && host_.address == given_) host_.address = nullptr;
  Commands transfers;
  fetch(nullptr, {}, transfers);
  releaseAll(transfers);
  for (const auto& each : transfers) each->wait();
  if (finalData && host_.isCurrent) (*finalData)(host_.address);
}

std::mutex& Storage::mutex() {
  static std::mutex& all = *new std::mutex;
  return all;
}

void* Storage::address(const device* on) {
  void*& start = (on ? onDevices_[on->ordinal()] : host_).address;
  if (start || !bytes_) return start;
  start = on ? allocate(alignment_, bytes_, 1, *on, usm::alloc::device)
             : operator new(bytes_, std::align_val_t(alignment_), std::nothrow);
  if (!start) fail(errc::memory_allocation, "there is no memory left for the buffer");
  return start;
}

void* Storage::initialData() {
  host_.isCurrent = true;
  return address(nullptr);
}

Storage::Copy& Storage::copyFor(const std::shared_ptr<Queue>& queue) {
  return queue ? onDevices_[queue->on.ordinal()] : host_;
}

// From one device to another the bytes go through the host.
void Storage::fetch(const std::shared_ptr<Queue>& queue, Use use, Commands& transfers) {
  Copy& wanted = copyFor(queue);
  if (wanted.isCurrent || !bytes_ || (use.discards && use.bytes == bytes_)) return;
  for (auto& [ordinal, copy] : onDevices_) {
    if (host_.isCurrent || !copy.isCurrent) continue;
    address(nullptr);
    transfer(host_, copy, copy.queue, transfers);
  }
  if (queue && host_.isCurrent) transfer(wanted, host_, queue, transfers);
}

void Storage::transfer(Copy& to, const Copy& from, const std::shared_ptr<Queue>& queue,
                       Commands& transfers) {
  auto command = std::make_shared<Command>(queue);
  command->deviceWork = [to = to.address, from = from.address, bytes = bytes_](Queue& on) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, on.stream), "move a buffer");
  };
  for (auto& each : conflicts({}, true)) command->follow(each);
  command->enter();
  to.isCurrent = true;
  transfers.push_back(writer_ = command);
}

Commands Storage::conflicts(Use use, bool withLoans) const {
  Commands found = use.writes ? readers_ : Commands();
  if (writer_) found.push_back(writer_);
  for (const Loan& loan : loans_)
    if (withLoans && (use.writes || loan.writes)) found.push_back(loan.command);
  return found;
}

void Storage::noteUse(const std::shared_ptr<Queue>& queue, Use use,
                      const std::shared_ptr<Command>& user) {
  if (use.writes) {
    host_.isCurrent = false;
    for (auto& [ordinal, copy] : onDevices_) copy.isCurrent = false;
  }
  Copy& used = copyFor(queue);
  used.isCurrent = true, used.queue = queue;
  eraseIf(loans_, [&](const Loan& each) { return each.command->isImpliedBy(*user); });
  if (!user->queue) {
    loans_.push_back({user, use.writes});
  } else if (use.writes) {
    writer_ = user, readers_.clear();
  } else {
    eraseIf(readers_, [&](const auto& each) { return each->isImpliedBy(*user); });
    readers_.push_back(user);
  }
}

std::shared_ptr<Storage> make_storage(size_t bytes, size_t alignment, void* host,
                                      std::shared_ptr<const void> owner) {
  return std::make_shared<Storage>(bytes, alignment, host, std::move(owner));
}

void* initial_data(Storage& storage) { return storage.initialData(); }
void set_write_back(Storage& storage, bool isOn) { storage.writesBack = isOn; }

void set_final_data(Storage& storage, std::function<void(const void*)> deliver) {
  storage.finalData = std::move(deliver);
}

void* likely_address(Storage& storage, bool onHost) {
  device first;
  std::lock_guard lock(Storage::mutex());
  return storage.address(onHost ? nullptr : &first);
}

// Host accessors do not wait for each other: all of them see the same memory.
std::shared_ptr<void> lend_to_host(Storage& storage, Use use) {
  auto loan = std::make_shared<Command>(nullptr);
  Commands transfers;
  std::unique_lock lock(Storage::mutex());
  void* address = storage.address(nullptr);
  storage.fetch(nullptr, use, transfers);
  Commands earlier = storage.conflicts(use, false);
  storage.noteUse(nullptr, use, loan);
  lock.unlock();

  std::shared_ptr<void> lent(address,
                             [loan, kept = storage.shared_from_this()](void*) { loan->finish(); });
  releaseAll(transfers);
  for (const auto& each : earlier) {
    bool isSound = each->wait();
    each->queue->throwIfUnhandled();
    if (!isSound) fail(errc::runtime, "the command that uses the buffer did not finish");
  }
  return lent;
}

}  // namespace sycl::detail
