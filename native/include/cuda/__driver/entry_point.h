// libcu++ opens NVIDIA's driver by name. Its calls must reach our runtime, even where that exists.
#pragma once

#include <dlfcn.h>

#define dlopen(name, flags) dlopen(((void)(name), "libanywarp.so.1"), flags)
#include_next <cuda/__driver/entry_point.h>
#undef dlopen
