// Measures what the runtime's calls and copies cost on a real GPU, for app/cuda/costs.h.
// Build it with `nvcc -O2 -arch=native`. Each figure is the median of 31 tries, in microseconds.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

__global__ void nothing() {}

template <typename Measure>
double median(Measure measure) {
  std::vector<double> times;
  for (int i = 0; i < 31; ++i) {
    cudaDeviceSynchronize();
    times.push_back(measure());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

template <typename Work>
double on_host(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

// How long the call takes, how long until its work is done, and what a pair of events round it says.
template <typename Work>
void show(const char* name, size_t bytes, Work work) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  const double call = median([&] { return on_host(work); });
  const double done = median([&] { return on_host([&] { work(), cudaDeviceSynchronize(); }); });
  const double events = median([&] {
    float milliseconds;
    cudaEventRecord(start), work(), cudaEventRecord(stop), cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
    return 1000.0 * milliseconds;
  });
  printf("%-18s %9zu  call %8.2f  done %8.2f  events %8.2f\n", name, bytes, call, done, events);
}

int main() {
  const size_t most = 64 << 20;
  std::vector<char> pageable(most, 1);
  char *pinned, *device;
  cudaEvent_t event;
  cudaMallocHost(&pinned, most);
  cudaMalloc(&device, 2 * most);
  cudaEventCreate(&event);
  show("nothing", 0, [] {});
  show("launch", 0, [] { nothing<<<1, 1>>>(); });
  show("100 launches", 0, [] { for (int i = 0; i < 100; ++i) nothing<<<1, 1>>>(); });
  show("record", 0, [&] { cudaEventRecord(event); });
  show("query", 0, [&] { cudaStreamQuery(0); });
  for (const size_t bytes : {size_t(4), size_t(64) << 10, size_t(1) << 20, size_t(4) << 20, most}) {
    show("pageable in", bytes, [&] { cudaMemcpy(device, pageable.data(), bytes, cudaMemcpyDefault); });
    show("pageable out", bytes, [&] { cudaMemcpy(pageable.data(), device, bytes, cudaMemcpyDefault); });
    show("pinned in", bytes, [&] { cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyDefault); });
    show("pinned out", bytes, [&] { cudaMemcpyAsync(pinned, device, bytes, cudaMemcpyDefault); });
    show("on the device", bytes, [&] { cudaMemcpy(device, device + most, bytes, cudaMemcpyDefault); });
    show("fill", bytes, [&] { cudaMemset(device, 0, bytes); });
    char* block;
    const double allocate = median([&] {
      const double time = on_host([&] { cudaMalloc(&block, bytes); });
      return cudaFree(block), time;
    });
    const double release = median([&] { return cudaMalloc(&block, bytes), on_host([&] { cudaFree(block); }); });
    printf("%-18s %9zu  call %8.2f  free %8.2f\n", "allocate", bytes, allocate, release);
  }
}
