// Graphs: captured from streams, built by hand, changed, and misused.
// cases: captured built changed misused
#include "show.h"

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }
__global__ void scale(int* data, int factor) { data[threadIdx.x] *= factor; }
__global__ void join(int* to, const int* a, const int* b) { to[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x]; }

constexpr int kCount = 4;
constexpr size_t kBytes = kCount * sizeof(int);
int *a, *b, *pinned;
cudaStream_t first, second;

void show_pinned(void* name) { show_values((const char*)name, pinned, kCount); }

void show_device(const char* name, const int* data) {
  int values[kCount];
  cudaDeviceSynchronize();
  cudaMemcpy(values, data, kBytes, cudaMemcpyDeviceToHost);
  show_values(name, values, kCount);
}

void show_graph(cudaGraph_t graph) {
  cudaGraphNode_t nodes[16];
  size_t count = 16, roots = 0, edges = 0;
  cudaGraphGetNodes(graph, nodes, &count);
  cudaGraphGetRootNodes(graph, nullptr, &roots);
  cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
  printf("%zu nodes, %zu roots, %zu edges:", count, roots, edges);
  for (size_t i = 0; i < count; ++i) {
    cudaGraphNodeType type;
    size_t before = 0, after = 0;
    cudaGraphNodeGetType(nodes[i], &type);
    cudaGraphNodeGetDependencies(nodes[i], nullptr, nullptr, &before);
    cudaGraphNodeGetDependentNodes(nodes[i], nullptr, nullptr, &after);
    printf(" %d(%zu,%zu)", type, before, after);
  }
  printf("\n");
}

void show_status(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const cudaError_t error = cudaStreamIsCapturing(stream, &status);
  printf("status %d, %s\n", status, cudaGetErrorName(error));
}

cudaGraph_t capture_add(int amount, int launches = 1) {
  cudaGraph_t graph;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  for (int i = 0; i < launches; ++i) add<<<1, kCount, 0, first>>>(a, amount);
  cudaStreamEndCapture(first, &graph);
  return graph;
}

void captured() {
  cudaEvent_t fork, done;
  cudaEventCreate(&fork);
  cudaEventCreate(&done);
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  SHOW(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  SHOW(cudaMemcpyAsync(a, pinned, kBytes, cudaMemcpyHostToDevice, first));
  SHOW(cudaEventRecord(fork, first));
  show_status(second);
  SHOW(cudaStreamWaitEvent(second, fork));
  show_status(second);
  SHOW(cudaMemsetAsync(b, 0, kBytes, second));
  add<<<1, kCount, 0, second>>>(b, 5);
  scale<<<1, kCount, 0, first>>>(a, 2);
  SHOW(cudaEventRecord(done, second));
  SHOW(cudaStreamWaitEvent(first, done));
  join<<<1, kCount, 0, first>>>(a, a, b);
  SHOW(cudaMemcpyAsync(pinned, a, kBytes, cudaMemcpyDeviceToHost, first));
  SHOW(cudaLaunchHostFunc(first, show_pinned, (void*)"in the graph"));
  SHOW(cudaStreamEndCapture(first, &graph));
  show_status(second);
  show_graph(graph);
  show_device("nothing has run", a);
  SHOW(cudaGraphInstantiate(&ready, graph));
  SHOW(cudaGraphDestroy(graph));
  SHOW(cudaGraphUpload(ready, first));
  for (cudaStream_t stream : {first, second, cudaStream_t()}) {
    cudaGraphLaunch(ready, stream);
    cudaStreamSynchronize(stream);
  }
  SHOW(cudaGraphExecDestroy(ready));
}

void built() {
  cudaGraph_t graph, clone, inner = capture_add(100);
  cudaGraphExec_t ready;
  cudaGraphNode_t fill, up, both, sum, child, down, flat, print, mark;
  cudaEvent_t event;
  cudaEventCreate(&event);
  SHOW(cudaGraphCreate(&graph, 0));
  const cudaMemsetParams sevens{b, 0, 7, sizeof(int), kCount, 1};
  SHOW(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &sevens));
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(pinned, kBytes, kCount, 1);
  copy.dstPtr = make_cudaPitchedPtr(a, kBytes, kCount, 1);
  copy.extent = make_cudaExtent(kBytes, 1, 1);
  copy.kind = cudaMemcpyHostToDevice;
  SHOW(cudaGraphAddMemcpyNode(&up, graph, nullptr, 0, &copy));
  const cudaGraphNode_t starts[] = {fill, up};
  SHOW(cudaGraphAddEmptyNode(&both, graph, starts, 2));
  SHOW(cudaGraphAddChildGraphNode(&child, graph, nullptr, 0, inner));
  void* arguments[] = {&a, &a, &b};
  const cudaKernelNodeParams kernel{(void*)join, dim3(1), dim3(kCount), 0, arguments, nullptr};
  SHOW(cudaGraphAddKernelNode(&sum, graph, &both, 1, &kernel));
  SHOW(cudaGraphAddDependencies(graph, &sum, &child, nullptr, 1));
  SHOW(cudaGraphAddMemcpyNode1D(&down, graph, &child, 1, pinned, a, kBytes, cudaMemcpyDeviceToHost));
  const cudaHostNodeParams host{show_pinned, (void*)"in the graph"};
  SHOW(cudaGraphAddHostNode(&print, graph, &down, 1, &host));
  SHOW(cudaGraphAddEventRecordNode(&mark, graph, &print, 1, event));
  SHOW(cudaGraphAddEmptyNode(&flat, graph, &mark, 1));
  show_graph(graph);
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphRemoveDependencies(graph, &mark, &flat, nullptr, 1));
  SHOW(cudaGraphDestroyNode(both));
  show_graph(graph);
  SHOW(cudaGraphInstantiateWithFlags(&ready, clone, 0));
  for (int i = 0; i < 2; ++i) {
    cudaGraphLaunch(ready, first);
    cudaEventSynchronize(event);
  }
  cudaDeviceSynchronize();
}

void changed() {
  cudaGraph_t graph = capture_add(1);
  cudaGraphExec_t ready;
  cudaGraphNode_t node;
  size_t count = 1;
  cudaGraphGetNodes(graph, &node, &count);
  cudaGraphInstantiate(&ready, graph);
  const auto run = [&](const char* name) {
    cudaGraphLaunch(ready, first);
    show_device(name, a);
  };
  run("as captured");

  int amount = 10;
  void* arguments[] = {&a, &amount};
  cudaKernelNodeParams kernel{(void*)add, dim3(1), dim3(2), 0, arguments, nullptr};
  SHOW(cudaGraphKernelNodeSetParams(node, &kernel));
  run("only the graph was changed");
  SHOW(cudaGraphExecKernelNodeSetParams(ready, node, &kernel));
  amount = 1000;
  run("with new arguments");

  cudaGraphExecUpdateResultInfo info{};
  SHOW(cudaGraphExecUpdate(ready, capture_add(100), &info));
  printf("result %d\n", info.result);
  run("updated");
  SHOW(cudaGraphExecUpdate(ready, capture_add(5, 2), &info));
  printf("result %d\n", info.result);
  cudaGraph_t fills;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(a, 0, kBytes, first);
  cudaStreamEndCapture(first, &fills);
  SHOW(cudaGraphExecUpdate(ready, fills, &info));
  printf("result %d\n", info.result);
  run("not updated");
}

// Makes one call in the middle of a capture, and shows what is left of that.
#define DURING(mode, ...)                                     \
  {                                                           \
    cudaStreamBeginCapture(first, mode);                      \
    cudaEventRecord(event, first);                            \
    SHOW(__VA_ARGS__);                                        \
    show_status(first);                                       \
    cudaGraph_t made = nullptr;                               \
    const cudaError_t end = cudaStreamEndCapture(first, &made); \
    printf("  ends with %s, graph %d\n", cudaGetErrorName(end), made != nullptr); \
    cudaGetLastError();                                       \
  }

void misused() {
  constexpr cudaStreamCaptureMode global = cudaStreamCaptureModeGlobal, relaxed = cudaStreamCaptureModeRelaxed;
  cudaGraph_t graph = nullptr, other;
  cudaGraphExec_t ready;
  cudaEvent_t event, earlier;
  cudaEventCreate(&event);
  cudaEventCreate(&earlier);
  cudaEventRecord(earlier, second);
  cudaGraphInstantiate(&ready, capture_add(1));
  int* more = nullptr;
  SHOW(cudaStreamBeginCapture(0, global));
  SHOW(cudaStreamBeginCapture(first, cudaStreamCaptureMode(7)));
  SHOW(cudaStreamEndCapture(first, &graph));
  DURING(global, cudaStreamBeginCapture(first, global));
  DURING(global, cudaStreamSynchronize(first));
  DURING(global, cudaStreamQuery(first));
  DURING(global, cudaStreamSynchronize(second));
  DURING(relaxed, cudaStreamSynchronize(second));
  DURING(global, cudaDeviceSynchronize());
  DURING(relaxed, cudaDeviceSynchronize());
  DURING(global, cudaMalloc(&more, 4));
  DURING(relaxed, cudaMalloc(&more, 4));
  DURING(global, cudaFree(more));
  DURING(global, cudaMallocHost(&more, 4));
  DURING(global, cudaMemcpy(a, pinned, kBytes, cudaMemcpyHostToDevice));
  DURING(global, cudaMemset(a, 0, kBytes));
  DURING(global, (add<<<1, kCount>>>(a, 1), cudaGetLastError()));
  DURING(global, (add<<<1, kCount, 0, second>>>(b, 1), cudaGetLastError()));
  DURING(global, (add<<<1, 2048, 0, first>>>(a, 1), cudaGetLastError()));
  DURING(global, cudaMemcpyAsync(a, pinned, 1 << 20, cudaMemcpyHostToDevice, first));
  DURING(global, cudaEventSynchronize(event));
  DURING(global, cudaEventQuery(event));
  DURING(global, cudaStreamWaitEvent(first, earlier));
  DURING(global, cudaStreamWaitEvent(second, event));
  DURING(global, (cudaStreamWaitEvent(second, event), cudaMemsetAsync(b, 0, kBytes, second)));
  show_status(second);
  DURING(global, (cudaStreamWaitEvent(second, event), cudaStreamEndCapture(second, &graph)));
  DURING(global, (cudaStreamSynchronize(first), cudaMemsetAsync(a, 0, kBytes, first)));
  DURING(global, cudaGraphLaunch(ready, first));
  DURING(global, cudaStreamAddCallback(first, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0));
  float milliseconds;
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaEventElapsedTime(&milliseconds, earlier, event));

  cudaGraphNode_t x, y, z;
  SHOW(cudaGraphCreate(&graph, 1));
  cudaGraphCreate(&graph, 0);
  cudaGraphCreate(&other, 0);
  SHOW(cudaGraphInstantiate(&ready, graph));
  SHOW(cudaGraphLaunch(ready, first));
  cudaGraphAddEmptyNode(&x, graph, nullptr, 0);
  cudaGraphAddEmptyNode(&y, graph, &x, 1);
  SHOW(cudaGraphAddEmptyNode(&z, other, &x, 1));
  SHOW(cudaGraphAddEmptyNode(&z, graph, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &x, &y, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &x, &x, nullptr, 1));
  SHOW(cudaGraphRemoveDependencies(graph, &y, &x, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &y, &x, nullptr, 1));
  SHOW(cudaGraphInstantiate(&ready, graph));
  int amount = 1;
  void* arguments[] = {&a, &amount};
  cudaKernelNodeParams kernel{(void*)add, dim3(1), dim3(2048), 0, arguments, nullptr};
  SHOW(cudaGraphAddKernelNode(&z, other, nullptr, 0, &kernel));
  kernel.blockDim = dim3(1);
  SHOW(cudaGraphKernelNodeSetParams(x, &kernel));
  const cudaMemsetParams odd{b, 0, 7, 3, 1, 1};
  SHOW(cudaGraphAddMemsetNode(&z, other, nullptr, 0, &odd));
  SHOW(cudaGraphAddMemcpyNode1D(&z, other, nullptr, 0, a, b, 1 << 20, cudaMemcpyDeviceToDevice));
  SHOW(cudaGraphLaunch(nullptr, first));
  SHOW(cudaGraphDestroy(nullptr));
  SHOW(cudaGraphExecDestroy(nullptr));
  SHOW(cudaGraphInstantiate(&ready, nullptr));
}

int main(int, char** arguments) {
  cudaMalloc(&a, kBytes);
  cudaMalloc(&b, kBytes);
  cudaMallocHost(&pinned, kBytes);
  cudaMemset(a, 0, kBytes);
  cudaMemset(b, 0, kBytes);
  for (int i = 0; i < kCount; ++i) pinned[i] = i + 1;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  if (!strcmp(arguments[1], "captured")) captured();
  if (!strcmp(arguments[1], "built")) built();
  if (!strcmp(arguments[1], "changed")) changed();
  if (!strcmp(arguments[1], "misused")) misused();
  cudaFree(a);
  cudaFree(b);
  cudaFreeHost(pinned);
}
