// The C++ overloads of the runtime API. Included once for each prefix, which ANYWARP_API adds.
// They are static because what stream 0 means may differ from one source file to the next.

template <class T>
static inline cudaError_t ANYWARP_API(Malloc)(T** pointer, size_t bytes) {
  return cudaMalloc((void**)pointer, bytes);
}

template <class T>
static inline cudaError_t ANYWARP_API(MallocPitch)(T** pointer, size_t* pitch, size_t width,
                                                   size_t height) {
  return cudaMallocPitch((void**)pointer, pitch, width, height);
}

template <class T>
static inline cudaError_t ANYWARP_API(MallocManaged)(T** pointer, size_t bytes,
                                                     unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void**)pointer, bytes, flags);
}

template <class T>
static inline cudaError_t ANYWARP_API(MallocHost)(T** pointer, size_t bytes) {
  return cudaMallocHost((void**)pointer, bytes);
}

template <class T>
static inline cudaError_t ANYWARP_API(HostAlloc)(T** pointer, size_t bytes, unsigned flags = 0) {
  return cudaHostAlloc((void**)pointer, bytes, flags);
}

template <class T>
static inline cudaError_t ANYWARP_API(HostGetDevicePointer)(T** onDevice, void* onHost,
                                                            unsigned flags) {
  return cudaHostGetDevicePointer((void**)onDevice, onHost, flags);
}

static inline cudaError_t ANYWARP_API(EventCreate)(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

template <class T>
static inline cudaError_t ANYWARP_API(GetSymbolAddress)(void** address, const T& symbol) {
  return cudaGetSymbolAddress(address, (const void*)__builtin_addressof(symbol));
}

template <class T>
static inline cudaError_t ANYWARP_API(GetSymbolSize)(size_t* bytes, const T& symbol) {
  return cudaGetSymbolSize(bytes, (const void*)__builtin_addressof(symbol));
}

template <class T>
static inline cudaError_t ANYWARP_API(MemcpyToSymbol)(
    const T& symbol, const void* from, size_t bytes, size_t offset = 0,
    cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void*)__builtin_addressof(symbol), from, bytes, offset, kind);
}

template <class T>
static inline cudaError_t ANYWARP_API(MemcpyFromSymbol)(
    void* to, const T& symbol, size_t bytes, size_t offset = 0,
    cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, (const void*)__builtin_addressof(symbol), bytes, offset, kind);
}

template <class T>
static inline cudaError_t ANYWARP_API(MemcpyToSymbolAsync)(
    const T& symbol, const void* from, size_t bytes, size_t offset = 0,
    cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
  const void* address = (const void*)__builtin_addressof(symbol);
  return cudaMemcpyToSymbolAsync(address, from, bytes, offset, kind, stream);
}

template <class T>
static inline cudaError_t ANYWARP_API(MemcpyFromSymbolAsync)(
    void* to, const T& symbol, size_t bytes, size_t offset = 0,
    cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
  const void* address = (const void*)__builtin_addressof(symbol);
  return cudaMemcpyFromSymbolAsync(to, address, bytes, offset, kind, stream);
}

template <class Kernel>
static inline cudaError_t ANYWARP_API(LaunchKernel)(Kernel* kernel, dim3 grid, dim3 block,
                                                    void** arguments, size_t sharedBytes = 0,
                                                    cudaStream_t stream = 0) {
  return cudaLaunchKernel((const void*)kernel, grid, block, arguments, sharedBytes, stream);
}

template <class Kernel>
static inline cudaError_t ANYWARP_API(LaunchCooperativeKernel)(Kernel* kernel, dim3 grid,
                                                               dim3 block, void** arguments,
                                                               size_t sharedBytes = 0,
                                                               cudaStream_t stream = 0) {
  return cudaLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, sharedBytes,
                                     stream);
}

template <class... Parameters, class... Arguments>
static inline cudaError_t ANYWARP_API(LaunchKernelEx)(const cudaLaunchConfig_t* configuration,
                                                      void (*kernel)(Parameters...),
                                                      Arguments&&... arguments) {
  return [&](Parameters... converted) {
    void* addresses[] = {(void*)__builtin_addressof(converted)..., nullptr};
    return cudaLaunchKernelExC(configuration, (const void*)kernel, addresses);
  }(static_cast<Arguments&&>(arguments)...);
}

template <class Kernel>
static inline cudaError_t ANYWARP_API(FuncGetAttributes)(cudaFuncAttributes* attributes,
                                                         Kernel* kernel) {
  return cudaFuncGetAttributes(attributes, (const void*)kernel);
}

template <class Kernel>
static inline cudaError_t ANYWARP_API(FuncSetAttribute)(Kernel* kernel, cudaFuncAttribute attribute,
                                                        int value) {
  return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}

template <class Kernel>
static inline cudaError_t ANYWARP_API(FuncSetCacheConfig)(Kernel* kernel,
                                                          cudaFuncCache preference) {
  return cudaFuncSetCacheConfig((const void*)kernel, preference);
}

template <class Kernel>
static inline cudaError_t ANYWARP_API(FuncSetSharedMemConfig)(Kernel* kernel,
                                                              cudaSharedMemConfig size) {
  return cudaFuncSetSharedMemConfig((const void*)kernel, size);
}

template <class Kernel>
static inline cudaError_t ANYWARP_API(OccupancyMaxActiveBlocksPerMultiprocessor)(
    int* blocks, Kernel* kernel, int blockSize, size_t sharedBytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, blockSize,
                                                       sharedBytes);
}

template <class Kernel>
static inline cudaError_t ANYWARP_API(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(
    int* blocks, Kernel* kernel, int blockSize, size_t sharedBytes, unsigned flags) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void*)kernel,
                                                                blockSize, sharedBytes, flags);
}

// Picks the largest block among those that keep the most threads resident.
template <class Kernel, class SharedBytesFor>
static inline cudaError_t ANYWARP_API(OccupancyMaxPotentialBlockSizeVariableSMem)(
    int* gridSize, int* blockSize, Kernel kernel, SharedBytesFor sharedBytesFor, int limit = 0) {
  if (!gridSize || !blockSize) return cudaErrorInvalidValue;
  cudaFuncAttributes attributes;
  int device = 0, processors = 0, mostThreads = 0;
  cudaError_t error = cudaFuncGetAttributes(&attributes, (const void*)kernel);
  if (!error) error = cudaGetDevice(&device);
  if (!error) error = cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
  if (error) return error;
  if (limit <= 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;
  *gridSize = *blockSize = 0;
  for (int size = limit; size > 0 && !error; size = (size - 1) / 32 * 32) {
    int blocks = 0;
    error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, (const void*)kernel, size,
                                                          sharedBytesFor(size));
    if (blocks * size > mostThreads) {
      mostThreads = blocks * size;
      *blockSize = size;
      *gridSize = blocks * processors;
    }
  }
  return error;
}

template <class Kernel>
static inline cudaError_t ANYWARP_API(OccupancyMaxPotentialBlockSize)(int* gridSize, int* blockSize,
                                                                      Kernel kernel,
                                                                      size_t sharedBytes = 0,
                                                                      int limit = 0) {
  return ANYWARP_API(OccupancyMaxPotentialBlockSizeVariableSMem)(
      gridSize, blockSize, kernel, [sharedBytes](int) { return sharedBytes; }, limit);
}

template <class T>
static inline cudaError_t ANYWARP_API(MallocAsync)(T** pointer, size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync((void**)pointer, bytes, stream);
}

template <class T>
static inline cudaError_t ANYWARP_API(MallocAsync)(T** pointer, size_t bytes, cudaMemPool_t pool,
                                                   cudaStream_t stream) {
  return cudaMallocFromPoolAsync((void**)pointer, bytes, pool, stream);
}

template <class T>
static inline cudaError_t ANYWARP_API(MallocFromPoolAsync)(T** pointer, size_t bytes,
                                                           cudaMemPool_t pool,
                                                           cudaStream_t stream) {
  return cudaMallocFromPoolAsync((void**)pointer, bytes, pool, stream);
}

template <class T>
static inline cudaError_t ANYWARP_API(UserObjectCreate)(cudaUserObject_t* object, T* owned,
                                                        unsigned references, unsigned flags) {
  cudaHostFn_t destroy = [](void* data) { delete static_cast<T*>(data); };
  return cudaUserObjectCreate(object, owned, destroy, references, flags);
}

template <class T>
static inline cudaError_t ANYWARP_API(GraphAddMemcpyNodeToSymbol)(
    cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
    const T& symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return cudaGraphAddMemcpyNodeToSymbol(node, graph, after, count,
                                        (const void*)__builtin_addressof(symbol), from, bytes,
                                        offset, kind);
}

template <class T>
static inline cudaError_t ANYWARP_API(GraphAddMemcpyNodeFromSymbol)(
    cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count, void* to,
    const T& symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return cudaGraphAddMemcpyNodeFromSymbol(
      node, graph, after, count, to, (const void*)__builtin_addressof(symbol), bytes, offset, kind);
}

template <class T>
static inline cudaError_t ANYWARP_API(GraphMemcpyNodeSetParamsToSymbol)(cudaGraphNode_t node,
                                                                        const T& symbol,
                                                                        const void* from,
                                                                        size_t bytes, size_t offset,
                                                                        cudaMemcpyKind kind) {
  return cudaGraphMemcpyNodeSetParamsToSymbol(node, (const void*)__builtin_addressof(symbol), from,
                                              bytes, offset, kind);
}

template <class T>
static inline cudaError_t ANYWARP_API(GraphMemcpyNodeSetParamsFromSymbol)(cudaGraphNode_t node,
                                                                          void* to, const T& symbol,
                                                                          size_t bytes,
                                                                          size_t offset,
                                                                          cudaMemcpyKind kind) {
  return cudaGraphMemcpyNodeSetParamsFromSymbol(node, to, (const void*)__builtin_addressof(symbol),
                                                bytes, offset, kind);
}

template <class T>
static inline cudaError_t ANYWARP_API(GraphExecMemcpyNodeSetParamsToSymbol)(
    cudaGraphExec_t executable, cudaGraphNode_t node, const T& symbol, const void* from,
    size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return cudaGraphExecMemcpyNodeSetParamsToSymbol(
      executable, node, (const void*)__builtin_addressof(symbol), from, bytes, offset, kind);
}

template <class T>
static inline cudaError_t ANYWARP_API(GraphExecMemcpyNodeSetParamsFromSymbol)(
    cudaGraphExec_t executable, cudaGraphNode_t node, void* to, const T& symbol, size_t bytes,
    size_t offset, cudaMemcpyKind kind) {
  return cudaGraphExecMemcpyNodeSetParamsFromSymbol(
      executable, node, to, (const void*)__builtin_addressof(symbol), bytes, offset, kind);
}

template <class T>
static inline cudaChannelFormatDesc ANYWARP_API(CreateChannelDesc)() {
  using Channels = anywarp::detail::Channels<T>;
  return anywarp::detail::formatOf(8 * sizeof(T) / Channels::count, Channels::count,
                                   Channels::kind);
}

static inline cudaChannelFormatDesc ANYWARP_API(CreateChannelDescHalf)() {
  return anywarp::detail::formatOf(16, 1, cudaChannelFormatKindFloat);
}

static inline cudaChannelFormatDesc ANYWARP_API(CreateChannelDescHalf1)() {
  return anywarp::detail::formatOf(16, 1, cudaChannelFormatKindFloat);
}

static inline cudaChannelFormatDesc ANYWARP_API(CreateChannelDescHalf2)() {
  return anywarp::detail::formatOf(16, 2, cudaChannelFormatKindFloat);
}

static inline cudaChannelFormatDesc ANYWARP_API(CreateChannelDescHalf4)() {
  return anywarp::detail::formatOf(16, 4, cudaChannelFormatKindFloat);
}

template <class Kernel>
static inline cudaError_t ANYWARP_API(OccupancyMaxPotentialBlockSizeWithFlags)(
    int* gridSize, int* blockSize, Kernel kernel, size_t sharedBytes = 0, int limit = 0,
    unsigned = 0) {
  return ANYWARP_API(OccupancyMaxPotentialBlockSize)(gridSize, blockSize, kernel, sharedBytes,
                                                     limit);
}

template <class Kernel>
static inline cudaError_t ANYWARP_API(OccupancyAvailableDynamicSMemPerBlock)(size_t* sharedBytes,
                                                                             Kernel* kernel,
                                                                             int blocks,
                                                                             int blockSize) {
  return cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void*)kernel, blocks,
                                                   blockSize);
}
