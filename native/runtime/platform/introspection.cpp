#include "platform/introspection.h"

#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cstdint>

#include "platform/system.h"

namespace anywarp::platform {

LoadedModule moduleAt(const void* address) {
  struct Search {
    uintptr_t address;
    LoadedModule found;
  } search = {uintptr_t(address), {}};
  auto visit = [](dl_phdr_info* module, size_t, void* data) {
    Search& search = *static_cast<Search*>(data);
    uintptr_t start = UINTPTR_MAX, end = 0;
    for (int i = 0; i < module->dlpi_phnum; i++) {
      const auto& segment = module->dlpi_phdr[i];
      if (segment.p_type != PT_LOAD) continue;
      start = std::min<uintptr_t>(start, module->dlpi_addr + segment.p_vaddr);
      end = std::max<uintptr_t>(end, module->dlpi_addr + segment.p_vaddr + segment.p_memsz);
    }
    if (search.address < start || search.address >= end) return 0;
    std::string own = "/proc/" + std::to_string(getpid()) + "/exe";
    search.found = {*module->dlpi_name ? module->dlpi_name : own, reinterpret_cast<char*>(start),
                    end - start, module->dlpi_addr};
    return 1;
  };
  dl_iterate_phdr(visit, &search);
  return search.found;
}

bool isInExecutable(const void* address) {
  return moduleAt(address).start == moduleAt(reinterpret_cast<void*>(getauxval(AT_ENTRY))).start;
}

std::vector<const char*> callStack() {
  constexpr size_t kDeepest = 32;
  std::vector<const char*> addresses;
  auto visit = [](_Unwind_Context* frame, void* data) {
    auto& addresses = *static_cast<std::vector<const char*>*>(data);
    addresses.push_back(reinterpret_cast<const char*>(_Unwind_GetIP(frame)));
    return addresses.size() < kDeepest ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &addresses);
  return addresses;
}

bool isMapped(const void* address) {
  unsigned char resident;
  return mincore(reinterpret_cast<void*>(uintptr_t(address) & -pageSize()), 1, &resident) == 0;
}

void discardPages(void* start, size_t bytes) { madvise(start, bytes, MADV_DONTNEED); }

}  // namespace anywarp::platform
