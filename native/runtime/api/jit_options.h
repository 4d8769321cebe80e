// The options of a module's loader. Those that tune are ignored, and the logs stay empty.
#pragma once

#include <anywarp/driver/hip_types.h>

#include "core/status.h"

namespace anywarp {

template <class Option>
void answerJitOptions(unsigned count, const Option* options, void** values) {
  require(count == 0 || (options && values));
  for (unsigned i = 0; i < count; i++) {
    int option = options[i];
    if (option == hipJitOptionWallTime) values[i] = nullptr;
    if ((option == hipJitOptionInfoLogBuffer || option == hipJitOptionErrorLogBuffer) && values[i])
      *static_cast<char*>(values[i]) = 0;
  }
}

}  // namespace anywarp
