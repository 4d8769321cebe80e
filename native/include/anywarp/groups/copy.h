// A group's asynchronous copy. It is made at once, so waiting for it only synchronises.
#pragma once

namespace cooperative_groups::__v1 {
namespace detail {

template <class Piece, class Group>
__device__ void copyPieces(const Group& group, void* to, const void* from, size_t bytes) {
  for (size_t i = group.thread_rank(); i < bytes / sizeof(Piece); i += group.size())
    static_cast<Piece*>(to)[i] = static_cast<const Piece*>(from)[i];
}

}  // namespace detail

template <class Group, class T, class Bytes>
__device__ void memcpy_async(const Group& group, T* to, const T* from, const Bytes& bytes) {
  if (((size_t)to | (size_t)from | size_t(bytes)) % sizeof(unsigned) == 0) {
    detail::copyPieces<unsigned>(group, to, from, size_t(bytes));
  } else {
    detail::copyPieces<char>(group, to, from, size_t(bytes));
  }
}

template <class Group, class T, class ToCount, class FromCount>
__device__ void memcpy_async(const Group& group, T* to, const ToCount& toCount, const T* from,
                             const FromCount& fromCount) {
  size_t count = size_t(toCount) < size_t(fromCount) ? size_t(toCount) : size_t(fromCount);
  cooperative_groups::memcpy_async(group, to, from, count * sizeof(T));
}

template <class Group>
__device__ void wait(const Group& group) {
  group.sync();
}

template <unsigned Stages, class Group>
__device__ void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups::__v1
