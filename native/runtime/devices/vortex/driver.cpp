#include "devices/vortex/driver.h"

#include <utility>

#include "core/status.h"
#include "platform/system.h"

namespace anywarp::vortex {
namespace {

constexpr size_t kArgumentBytes = 64 << 10;
constexpr uint64_t kDay = 24 * 60 * 60 * 1000;

// Given the size of local memory, finds where it wraps round. Given that the device has atomics,
// finds whether lr and sc work there.
constexpr uint32_t kProbe[] = {
    0x34002573,  //    csrr  a0, mscratch
    0xfc3025f3,  //    csrr  a1, local memory base
    0x00053603,  //    ld    a2, 0(a0)
    0x04000293,  //    li    t0, 64
    0x0005b023,  //    sd    zero, 0(a1)
    0x00c2fe63,  // 1: bgeu  t0, a2, 2f
    0x00558333,  //    add   t1, a1, t0
    0x00533023,  //    sd    t0, 0(t1)
    0x0005b383,  //    ld    t2, 0(a1)
    0x00039663,  //    bnez  t2, 2f
    0x00129293,  //    slli  t0, t0, 1
    0xfe9ff06f,  //    j     1b
    0x00553023,  // 2: sd    t0, 0(a0)
    0x00853303,  //    ld    t1, 8(a0)
    0x00030a63,  //    beqz  t1, 3f
    0x1005a32f,  //    lr.w  t1, (a1)
    0x1865a32f,  //    sc.w  t1, t1, (a1)
    0x00133313,  //    seqz  t1, t1
    0x00653423,  //    sd    t1, 8(a0)
    0x0000000b,  // 3: tmc   zero
};

template <class T>
std::string bytesOf(const T& object) {
  return {reinterpret_cast<const char*>(&object), sizeof object};
}

std::string ownSimulator() {
  std::string runtime = platform::libraryPath();
  return runtime.substr(0, runtime.rfind('/') + 1) + "libanywarp_vortex.so";
}

void check(int status, const char* call) {
  if (status) fail(cudaErrorUnknown, std::string("the Vortex driver failed in ") + call);
}

}  // namespace

Driver::Driver() {
  std::string chosen = setting("ANYWARP_VORTEX_DRIVER");
  bind(chosen.empty() ? batched::Library(ownSimulator().c_str(), "the simulator")
                      : batched::Library(chosen.c_str(), "the driver in ANYWARP_VORTEX_DRIVER"));
  if (open_(&device_))
    throw std::runtime_error(report_ ? report_(nullptr)->reason
                                     : chosen +
                                           " opens no device; its folder must be in "
                                           "LD_LIBRARY_PATH, and VORTEX_DRIVER name one");
  const std::pair<Capability, uint64_t*> wanted[] = {
      {kLanes, &lanes},           {kWarps, &warps}, {kCores, &cores}, {kMemoryBytes, &memoryBytes},
      {kLocalBytes, &localBytes}, {kIsa, &isa}};
  for (auto [capability, value] : wanted)
    if (capability_(device_, capability, value) || !*value)
      throw std::runtime_error("the driver does not describe its device");
  if ((isa & kWidthBits) != kRv64)
    throw std::runtime_error("CUDA's pointers need RV64; build Vortex with XLEN=64");
  if (allocate_(device_, kArgumentBytes, kRead | kWrite, &arguments_))
    throw std::runtime_error("the device has no memory");
  if (isa & kLocalMemory)
    probe();
  else
    localBytes = 0;
}

void Driver::bind(const batched::Library& library) {
  library.bind(open_, "vx_dev_open");
  library.bind(capability_, "vx_dev_caps");
  library.bind(allocate_, "vx_mem_alloc");
  library.bind(reserve_, "vx_mem_reserve");
  library.bind(free_, "vx_mem_free");
  library.bind(copyTo_, "vx_copy_to_dev");
  library.bind(copyFrom_, "vx_copy_from_dev");
  library.bind(upload_, "vx_upload_kernel_bytes");
  library.bind(start_, "vx_start");
  library.bind(wait_, "vx_ready_wait");
  if (library.has("anywarp_vx_report")) library.bind(report_, "anywarp_vx_report");
}

// SimX has less local memory than it reports, and would silently give wrong answers.
void Driver::probe() {
  struct {
    uint64_t localBytes, hasAtomics;
  } found = {localBytes, isa & extension('A')};
  ImageHeader header = {kImageStart, kImageStart + sizeof kProbe};
  if (!run(bytesOf(header) + bytesOf(kProbe), bytesOf(found)))
    throw std::runtime_error("the device does not run code");
  read(&found, arguments_, 0, sizeof found);
  localBytes = std::min(localBytes, found.localBytes);
  if (!found.hasAtomics) isa &= ~extension('A');
}

void* Driver::reserve(uint64_t address, size_t bytes) {
  void* buffer;
  return reserve_(device_, address, bytes, kRead | kWrite, &buffer) ? nullptr : buffer;
}

void Driver::write(void* buffer, size_t offset, const void* from, size_t bytes) {
  check(copyTo_(buffer, from, offset, bytes), "vx_copy_to_dev");
}

void Driver::read(void* to, void* buffer, size_t offset, size_t bytes) {
  check(copyFrom_(to, buffer, offset, bytes), "vx_copy_from_dev");
}

bool Driver::run(const std::string& image, const std::string& arguments) {
  if (image != uploaded_) {
    uploaded_.clear();
    if (code_) free_(std::exchange(code_, nullptr));
    check(upload_(device_, image.data(), image.size(), &code_), "vx_upload_kernel_bytes");
    uploaded_ = image;
  }
  write(arguments_, 0, arguments.data(), arguments.size());
  return !start_(device_, code_, arguments_) && !wait_(device_, kDay);
}

}  // namespace anywarp::vortex
