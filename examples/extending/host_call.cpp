// For native/runtime/api/, with this line in src/anywarp/catalog/entries/device.api:
//   DeviceGetSharedBytes(size_t* bytes, int device)
#include "core/context.h"
#include "entries.h"

void anywarp::api::DeviceGetSharedBytes(size_t* bytes, int device) {
  given(bytes) = Context::at(device).device.properties().sharedMemPerBlock;
}
