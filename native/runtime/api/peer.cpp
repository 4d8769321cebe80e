#include "core/context.h"
#include "core/host_backed.h"
#include "entries.h"

namespace anywarp::api {
namespace {

bool reaches(int device, int peer) {
  const Device &from = Context::at(device).device, &to = Context::at(peer).device;
  return device != peer && (isHostBacked(from) ? isHostBacked(to) : from.reaches(to));
}

}  // namespace

void DeviceCanAccessPeer(int* can, int device, int peer) { given(can) = reaches(device, peer); }

void DeviceEnablePeerAccess(int peer, unsigned flags) {
  Context& context = Context::current();
  require(flags == 0);
  require(reaches(context.ordinal, peer), cudaErrorInvalidDevice);
  std::lock_guard lock(context.preferencesMutex);
  require(!context.preferences.peers.count(peer), cudaErrorPeerAccessAlreadyEnabled);
  context.device.setPeerAccess(Context::at(peer).device, true);
  context.preferences.peers.insert(peer);
}

void DeviceDisablePeerAccess(int peer) {
  Context& context = Context::current();
  Context::at(peer);
  std::lock_guard lock(context.preferencesMutex);
  require(context.preferences.peers.erase(peer), cudaErrorPeerAccessNotEnabled);
  context.device.setPeerAccess(Context::at(peer).device, false);
}

void DeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device, int peer) {
  require(device != peer, cudaErrorInvalidDevice);
  require(attribute >= cudaDevP2PAttrPerformanceRank &&
          attribute <= cudaDevP2PAttrCudaArrayAccessSupported);
  given(value) = reaches(device, peer) && attribute != cudaDevP2PAttrPerformanceRank;
}

}  // namespace anywarp::api
