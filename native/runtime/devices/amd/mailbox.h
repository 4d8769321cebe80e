// The host's half of the mailbox. native/devicelib/amd_services/mailbox.cpp is the other.
#pragma once

#include <cstdio>
#include <cstring>

#include "core/device_printf.h"
#include "devices/amd/mailbox_abi.h"

namespace anywarp::amd {

// Prints the letters that are complete, in order. Kernels may still be writing later ones.
inline void deliver(Mailbox& mailbox) {
  Letter* letter;
  while (unsigned bytes =
             __atomic_load_n(&(letter = mailbox.at(mailbox.read))->bytes, __ATOMIC_ACQUIRE)) {
    std::string text;
    formatDevicePrintf(text, letter->format, reinterpret_cast<const char*>(letter + 1));
    fwrite(text.data(), 1, text.size(), letter->isError ? stderr : stdout);
    memset(letter, 0, bytes);
    __atomic_store_n(&mailbox.read, mailbox.read + bytes, __ATOMIC_RELEASE);
  }
  fflush(stdout);
}

}  // namespace anywarp::amd
