#include "core/bundle.h"

#include <cstring>

#include "core/record.h"
#include "core/status.h"

namespace anywarp {

struct Bundle::Header {
  char magic[8];
  uint32_t version, flags;
  uint64_t payloadBytes;
  char identity[16];
  uint32_t payloadChecksum, headerChecksum;
};

namespace {
constexpr char kMagic[] = "ANYWARP";
constexpr uint32_t kVersion = 1;
}  // namespace

Bundle::Header Bundle::header() const {
  Header header = {};
  if (memcmp(start_, kMagic, sizeof kMagic) == 0) memcpy(&header, start_, sizeof header);
  return header;
}

uint32_t Bundle::flags() const { return header().flags; }
std::string Bundle::identity() const { return {header().identity, sizeof(Header::identity)}; }
std::string_view Bundle::bytes() const { return {start_, sizeof(Header) + header().payloadBytes}; }

void Bundle::check() const {
  Header found = header();
  if (!found.magic[0])
    fail(cudaErrorInvalidKernelImage,
         "this program holds device code that is damaged or that anywarp did not compile; "
         "rebuild it with anywarp-nvcc or anywarp-hipcc");
  // The header is checked first, since a damaged length would lead out of the program.
  bool intact = checksum({start_, offsetof(Header, headerChecksum)}) == found.headerChecksum;
  if (intact && found.version > kVersion)
    fail(cudaErrorUnsupportedPtxVersion,
         "this program was built by a newer anywarp (bundle format " +
             std::to_string(found.version) + "; this release reads up to " +
             std::to_string(kVersion) + "); upgrade anywarp");
  if (!intact || checksum(bytes().substr(sizeof found)) != found.payloadChecksum)
    fail(cudaErrorInvalidKernelImage,
         "this program's device code is damaged (its checksum is wrong); rebuild the program");
}

}  // namespace anywarp
