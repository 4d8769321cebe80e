#include "api/guard.h"
#include "core/registry.h"
#include "core/transfer.h"
#include "entries.h"

namespace anywarp::api {

void GetSymbolAddress(void** address, const void* symbol) {
  given(address) = registry::findSymbol(symbol, Context::current()).address;
  Context::current().device.exposeVariable(*address);
}

void GetSymbolSize(size_t* bytes, const void* symbol) {
  given(bytes) = registry::findSymbol(symbol, Context::current()).bytes;
}

void MemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                    cudaMemcpyKind kind) {
  Memcpy(partOfSymbol(symbol, offset, bytes, kind, cudaMemcpyHostToDevice), from, bytes, kind);
}

void MemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                      cudaMemcpyKind kind) {
  Memcpy(to, partOfSymbol(symbol, offset, bytes, kind, cudaMemcpyDeviceToHost), bytes, kind);
}

void MemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                         cudaMemcpyKind kind, cudaStream_t stream) {
  MemcpyAsync(partOfSymbol(symbol, offset, bytes, kind, cudaMemcpyHostToDevice), from, bytes, kind,
              stream);
}

void MemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                           cudaMemcpyKind kind, cudaStream_t stream) {
  MemcpyAsync(to, partOfSymbol(symbol, offset, bytes, kind, cudaMemcpyDeviceToHost), bytes, kind,
              stream);
}

}  // namespace anywarp::api

ANYWARP_EXPORT cudaError_t anywarpSetConstant(const void* symbol, const void* value, size_t bytes) {
  using namespace anywarp;
  return guarded([&] {
    require(value);
    registry::setConstant(symbol, Context::current(), {static_cast<const char*>(value), bytes});
  });
}
