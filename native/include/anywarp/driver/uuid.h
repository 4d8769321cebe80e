// The one struct that the runtime and the driver API share.
#pragma once

struct CUuuid_st {
  char bytes[16];
};
