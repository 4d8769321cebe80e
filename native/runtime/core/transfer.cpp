#include "core/transfer.h"

#include <cstring>

#include "core/array.h"
#include "core/memory.h"
#include "core/registry.h"
#include "graph/capture.h"

namespace anywarp {
namespace {

// Up to this size an asynchronous copy from pageable memory takes a snapshot and returns.
constexpr size_t kLargestSnapshot = 1 << 20;

// The allocation that holds all of these rows; none for plain host memory.
std::optional<memory::Allocation> locate(const Rows& rows, const Extent& extent) {
  require(rows.start);
  std::optional<memory::Allocation> found = memory::find(rows.start);
  if (found && extent.spanIn(rows) > size_t(found->start + found->bytes - rows.start)) {
    // Registered memory is the program's own, and may well go on past the registered part.
    require(found->kind == MemoryKind::Registered);
    return std::nullopt;
  }
  return found;
}

auto locateEnds(const Copy& copy, cudaMemcpyKind kind) {
  require(unsigned(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  auto to = locate(copy.to, copy.extent), from = locate(copy.from, copy.extent);
  require(to || (kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToDevice));
  require(from || (kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyDeviceToDevice));
  return std::pair(to, from);
}

MemoryKind kindFilledBy(const Fill& fill) {
  std::optional<memory::Allocation> target = locate(fill.to, fill.extent);
  require(target && uintptr_t(fill.to.start) % fill.valueBytes == 0);
  return target->kind;
}

void snapshotSource(Copy& copy) {
  const Extent& extent = copy.extent;
  copy.staging.reset(new char[extent.total()]);
  Rows packed = {copy.staging.get(), extent.bytes, extent.bytes * extent.height};
  for (size_t z = 0; z < extent.depth; z++)
    for (size_t y = 0; y < extent.height; y++)
      memcpy(packed.at(y, z), copy.from.at(y, z), extent.bytes);
  copy.from = packed;
}

}  // namespace

Rows rowsAt(const cudaPitchedPtr& volume, const cudaPos& corner, const cudaExtent& extent) {
  require(volume.ptr);
  require(corner.x + extent.width <= volume.pitch, cudaErrorInvalidPitchValue);
  require(extent.depth <= 1 || corner.y + extent.height <= volume.ysize);
  Rows rows = rowsAt(volume.ptr, volume.pitch, volume.pitch * volume.ysize);
  rows.start = rows.at(corner.y, corner.z) + corner.x;
  return rows;
}

Copy solidCopy(const cudaMemcpy3DParms& parameters) {
  const auto& [fromArray, fromCorner, from, toArray, toCorner, to, extent, kind] = parameters;
  // Once an array takes part, widths count its texels.
  size_t unit = 1;
  if (fromArray || toArray) unit = texelBytes(findArray(fromArray ? fromArray : toArray)->format);
  Extent size = {extent.width * unit, extent.height, extent.depth};
  auto rowsOf = [&](cudaArray_t array, const cudaPitchedPtr& volume, const cudaPos& corner) {
    if (!array) return rowsAt(volume, corner, {size.bytes, size.height, size.depth});
    require(!volume.ptr && texelBytes(findArray(array)->format) == unit);
    return findArray(array)->window({corner.x * unit, corner.y, corner.z}, size);
  };
  return {rowsOf(toArray, to, toCorner), rowsOf(fromArray, from, fromCorner), size};
}

void requireDirection(cudaMemcpyKind kind, cudaMemcpyKind usual) {
  require(kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
}

char* partOfSymbol(const void* symbol, size_t offset, size_t bytes, cudaMemcpyKind kind,
                   cudaMemcpyKind usual) {
  registry::Symbol found = registry::findSymbol(symbol, Context::current());
  require(offset <= found.bytes && bytes <= found.bytes - offset);
  requireDirection(kind, usual);
  return found.address + offset;
}

void checkCopy(const Copy& copy, cudaMemcpyKind kind) { locateEnds(copy, kind); }
void checkFill(const Fill& fill) { kindFilledBy(fill); }

void submitCopy(Copy copy, cudaMemcpyKind kind, cudaStream_t handle, Blocking blocking) {
  std::shared_ptr<Stream> stream = findStream(handle);
  require(unsigned(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (copy.extent.total() == 0) return;
  if (stream->isCapturing() && blocking == Blocking::No)
    return capture::add(*stream, graph::copyWork(copy, kind));
  auto [to, from] = locateEnds(copy, kind);

  // The caller may touch pageable memory as soon as the call returns.
  bool staysOnDevice = to && from && to->kind == MemoryKind::Device && from->kind == to->kind;
  bool waits = !to || (blocking == Blocking::Yes && !staysOnDevice) ||
               (!from && copy.extent.total() > kLargestSnapshot);
  if (!waits && !from) snapshotSource(copy);
  stream->submit(std::move(copy));
  if (waits) stream->synchronize();
}

void submitFill(const Fill& fill, cudaStream_t handle, Blocking blocking) {
  std::shared_ptr<Stream> stream = findStream(handle);
  if (fill.extent.total() == 0) return;
  MemoryKind kind = kindFilledBy(fill);
  if (stream->isCapturing()) return capture::add(*stream, graph::FillWork{fill});
  stream->submit(fill);
  // Only memory that the host can see makes the wait observable.
  if (blocking == Blocking::Yes && kind != MemoryKind::Device) stream->synchronize();
}

}  // namespace anywarp
