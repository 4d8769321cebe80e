// How kernels on an AMD GPU print and fail: through host memory that both sides see at one address.
// The device library includes this too, hence no standard headers.
#pragma once

namespace anywarp::amd {

// One printf or failed assertion. Its arguments and strings follow it.
struct Letter {
  unsigned bytes;  // Of the whole letter. Written last, and zero until then.
  unsigned isError;
  const char* format;
};

struct Mailbox {
  static constexpr unsigned long kCapacity = 8 << 20, kLargestLetter = 16 << 10;

  // Each counts bytes since the start. A letter that finds no room is lost.
  unsigned long reserved, read;
  unsigned fault, lost;
  // A letter that starts near the end of the ring runs on past it.
  alignas(Letter) char ring[kCapacity + kLargestLetter];

  Letter* at(unsigned long position) {
    return reinterpret_cast<Letter*>(ring + position % kCapacity);
  }
};

}  // namespace anywarp::amd
