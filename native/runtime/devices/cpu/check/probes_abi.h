// What a checked kernel calls. A site is an index into the kernel's table, and a thread is counted
// within its block. The device library includes this too, hence no standard headers.
#pragma once

namespace anywarp::cpu {

// Those that return an address say where the access must really go.
struct Probes {
  char* (*read)(Probes*, unsigned site, unsigned thread, char* address);
  char* (*write)(Probes*, unsigned site, unsigned thread, char* address, unsigned long value);
  // One side of a copy or a fill. `source` is what will be written, if anything is.
  char* (*span)(Probes*, unsigned site, unsigned thread, char* address, unsigned long bytes,
                const char* source);
  // An access has left the one object that its address was derived from.
  char* (*stray)(Probes*, unsigned site, unsigned thread, long offset, unsigned long bytes);
  void (*event)(Probes*, unsigned site, unsigned thread, char* address);
};

}  // namespace anywarp::cpu
