// Checks what graphs and stream capture refuse, and with which code.
#include <cstdio>

#define SHOW(...) printf("%d %s\n", (int)(__VA_ARGS__), #__VA_ARGS__)
// Makes one call in the middle of a capture, and shows what became of the capture.
#define WHILE_CAPTURING(...)                                           \
  do {                                                                 \
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);       \
    add<<<1, 1, 0, stream>>>(value, 1);                                \
    int code = (__VA_ARGS__);                                          \
    cudaStreamIsCapturing(stream, &status);                            \
    int ended = cudaStreamEndCapture(stream, &graph);                  \
    printf("%d status %d end %d %s\n", code, (int)status, ended, #__VA_ARGS__); \
  } while (0)

__global__ void add(int *to, int amount) { *to += amount; }
__global__ void subtract(int *to, int amount) { *to -= amount; }

int main() {
  int *value, *spare, host = 0;
  cudaMalloc(&value, 64), cudaMemset(value, 0, 64);
  add<<<1, 1>>>(value, 0), subtract<<<1, 1>>>(value, 0);
  cudaStream_t stream, side;
  cudaEvent_t event, earlier;
  cudaGraph_t graph, other;
  cudaStreamCaptureStatus status;
  float time;
  cudaStreamCreate(&stream), cudaStreamCreate(&side), cudaEventCreate(&event), cudaEventCreate(&earlier);
  cudaEventRecord(earlier, side), cudaDeviceSynchronize();
  SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(stream, &graph));
  WHILE_CAPTURING(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  WHILE_CAPTURING(cudaStreamSynchronize(stream));
  WHILE_CAPTURING(cudaStreamQuery(stream));
  WHILE_CAPTURING(cudaStreamSynchronize(side));
  WHILE_CAPTURING(cudaDeviceSynchronize());
  WHILE_CAPTURING(cudaMalloc(&spare, 4));
  WHILE_CAPTURING(cudaMallocHost(&spare, 4));
  WHILE_CAPTURING(cudaFree(NULL));
  WHILE_CAPTURING(cudaMemcpy(&host, value, 4, cudaMemcpyDeviceToHost));
  WHILE_CAPTURING(cudaMemsetAsync(value, 0, 4, 0));
  WHILE_CAPTURING(cudaStreamIsCapturing(0, &status));
  WHILE_CAPTURING(cudaMemcpyAsync(&host, value, 4, cudaMemcpyDeviceToHost, stream));
  WHILE_CAPTURING(cudaMemcpyAsync(value, NULL, 4, cudaMemcpyHostToDevice, stream));
  WHILE_CAPTURING(cudaStreamWaitEvent(stream, earlier));
  WHILE_CAPTURING(cudaEventSynchronize(earlier));
  WHILE_CAPTURING(cudaEventRecord(event, stream), cudaEventQuery(event));
  WHILE_CAPTURING(cudaEventRecord(event, stream), cudaEventSynchronize(event));
  WHILE_CAPTURING(cudaEventRecord(event, stream), cudaStreamWaitEvent(0, event));
  WHILE_CAPTURING(cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event));
  WHILE_CAPTURING(cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event), cudaMemsetAsync(value, 0, 4, side));
  WHILE_CAPTURING(cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event), cudaStreamEndCapture(side, &other));
  WHILE_CAPTURING(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void *) {}, NULL, 0));
  WHILE_CAPTURING(cudaEventRecord(event, stream));
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaEventElapsedTime(&time, earlier, event));
  SHOW(cudaStreamWaitEvent(side, event));

  int amount = 3;
  void *arguments[] = {&value, &amount};
  cudaKernelNodeParams kernel = {};
  kernel.func = (void *)add, kernel.gridDim = kernel.blockDim = dim3(1), kernel.kernelParams = arguments;
  cudaGraphNode_t first, second, node, nodes[4];
  cudaGraphExec_t exec;
  cudaGraphCreate(&graph, 0), cudaGraphCreate(&other, 0);
  SHOW(cudaGraphAddKernelNode(&first, graph, NULL, 0, &kernel));
  SHOW(cudaGraphAddEmptyNode(&second, graph, &first, 1));
  SHOW(cudaGraphAddEmptyNode(&node, other, &first, 1));
  SHOW(cudaGraphAddDependencies(graph, &first, &second, NULL, 1));
  SHOW(cudaGraphAddDependencies(graph, &first, &first, NULL, 1));
  SHOW(cudaGraphRemoveDependencies(graph, &second, &first, NULL, 1));
  SHOW(cudaGraphAddDependencies(graph, &second, &first, NULL, 1));
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  SHOW(cudaGraphRemoveDependencies(graph, &second, &first, NULL, 1));
  SHOW(cudaGraphKernelNodeGetParams(second, &kernel));
  SHOW(cudaGraphAddMemcpyNode1D(&node, other, NULL, 0, value, &host, 0, cudaMemcpyHostToDevice));
  size_t count = 4;
  SHOW(cudaGraphGetNodes(graph, nodes, &count));
  SHOW(count == 2 && nodes[0] == first && nodes[2] == NULL);
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  SHOW(cudaGraphNodeSetEnabled(exec, second, 0));
  kernel.func = (void *)subtract, kernel.gridDim = kernel.blockDim = dim3(1), kernel.kernelParams = arguments;
  SHOW(cudaGraphExecKernelNodeSetParams(exec, first, &kernel));
  cudaGraphExecUpdateResultInfo info;
  cudaGraphCreate(&other, 0), cudaGraphAddEmptyNode(&node, other, NULL, 0);
  SHOW(cudaGraphExecUpdate(exec, other, &info));
  SHOW(info.result);
  cudaGraphAddEmptyNode(&node, other, &node, 1);
  SHOW(cudaGraphExecUpdate(exec, other, &info));
  SHOW(info.result);
  WHILE_CAPTURING(cudaGraphLaunch(exec, stream));
  kernel.blockDim = dim3(2000);
  SHOW(cudaGraphAddKernelNode(&node, other, NULL, 0, &kernel));

  cudaMemAllocNodeParams allocation = {};
  allocation.poolProps.allocType = cudaMemAllocationTypePinned, allocation.poolProps.location.type = cudaMemLocationTypeDevice;
  allocation.bytesize = 100;
  cudaGraphCreate(&graph, 0);
  SHOW(cudaGraphAddMemAllocNode(&node, graph, NULL, 0, &allocation));
  SHOW(cudaGraphAddMemFreeNode(&first, graph, &node, 1, value));
  SHOW(cudaGraphClone(&other, graph));
  SHOW(cudaGraphDestroyNode(node));
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  cudaGraphExec_t again;
  SHOW(cudaGraphInstantiate(&again, graph, 0));
  SHOW(cudaGraphLaunch(exec, stream));
  SHOW(cudaGraphLaunch(exec, stream));
  SHOW(cudaFreeAsync(allocation.dptr, stream));
  SHOW(cudaGraphLaunch(exec, stream));
  SHOW(cudaDeviceSynchronize());
}
