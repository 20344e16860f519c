// The pipelines with nothing left out, and those that libcu++ and cooperative groups make.
// Flags: -std=c++17 -arch=sm_90a -lcuda
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

#include <cuda/barrier>
#include <cuda/pipeline>

#include "hopper.h"
#include "pipelines.h"

#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

KERNEL(with_roles) {
  __shared__ alignas(16) uint32_t stages[kStages][kWords];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, kStages> state;
  const int t = threadIdx.x;
  auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state,
                                      t >= kWords ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  uint32_t sum = 0;
  for (int step = 0; step < kSteps; ++step) {
    if (t >= kWords) {
      pipeline.producer_acquire();
      cuda::memcpy_async(stages[step % kStages] + t % 32 * 4, in + step * kWords + t % 32 * 4, cuda::aligned_size_t<16>(16), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      sum = 3 * sum + stages[step % kStages][kWords - 1 - t];
      pipeline.consumer_release();
    }
  }
  if (t < kWords) out[blockIdx.x * kWords + t] = sum;
}

KERNEL(with_barriers) {
  __shared__ alignas(16) uint32_t stages[kStages][kWords], odd[kWords];
  __shared__ Barrier ready[kStages];
  const auto block = cg::this_thread_block();
  const int t = threadIdx.x;
  if (t < kStages) init(ready + t, block.size());
  block.sync();
  cg::memcpy_async(block, odd, in + 1, sizeof odd);
  cuda::memcpy_async(block, stages[0], in, cuda::aligned_size_t<16>(kBytes), ready[0]);
  cg::wait(block);
  uint32_t sum = odd[kWords - 1 - t];
  for (int step = 0; step < kSteps; ++step) {
    const int next = (step + 1) % kStages;
    if (step + 1 < kSteps)
      cuda::memcpy_async(block, stages[next], in + (step + 1) * kWords, cuda::aligned_size_t<16>(kBytes), ready[next]);
    ready[step % kStages].wait(ready[step % kStages].arrive());
    sum = 3 * sum + stages[step % kStages][kWords - 1 - t];
    block.sync();
  }
  out[blockIdx.x * kWords + t] = sum;
}

template <typename Kernel>
void run(const char* name, Kernel kernel, int threads, unsigned cluster = 1) {
  uint32_t *in = upload(noise(4096, 1)), *out = upload(noise(4096, 2));
  const Tensor tensor{CU_TENSOR_MAP_DATA_TYPE_UINT32, 2, {64, 64}, {256}, {64, 2}};
  cudaLaunchAttribute shape{cudaLaunchAttributeClusterDimension};
  shape.val.clusterDim = {cluster, 1, 1};
  const cudaLaunchConfig_t configuration{4, dim3(threads), 0, 0, &shape, 1};
  cudaLaunchKernelEx(&configuration, kernel, tensor.map_of(in), tensor.map_of(out), in, out, 0);
  show_sum(name, out, 4096);
  cudaFree(in);
}

int main() {
  run("groups", groups, 128);
  run("handed over", handed_over, 160);
  run("specialised", specialised, 160);
  run("multicast", multicast, 160, 2);
  run("neighbours", neighbours, 128, 2);
  run("round trip", round_trip, 128);
  run("products", products, 160);
  run("with roles", with_roles, 160);
  run("with barriers", with_barriers, 128);
}
