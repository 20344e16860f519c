#include "app/cuda/residence.h"

#include "sim/device/occupancy.h"

namespace warploom::runtime {
namespace {

// An SM gives shared memory the smallest of these sizes that is enough.
int carved_out(const Profile& gpu, int wanted) {
  for (const int kibibytes : {8, 16, 32, 64, 100, 132, 164, 196}) {
    if (kibibytes << 10 >= wanted && (gpu.architecture >= 80 || kibibytes >= 32))
      return std::min(kibibytes << 10, gpu.shared_bytes_per_sm);
  }
  return gpu.shared_bytes_per_sm;
}

// A block takes all up to the highest that it names.
int barriers_in(const Kernel& kernel) {
  constexpr int kMostBarriers = 16;
  int count = 1;
  kernel.flow.for_each_instruction([&](int i) {
    const ptx::Instruction& it = kernel.instruction(i);
    if ((!it.is(ptx::Opcode::bar) && !it.is(ptx::Opcode::barrier)) || it.has("warp") || it.has("cluster")) return;
    const ptx::Operand& number = it.operands.at(it.has("red") ? 1 : 0);
    count = std::max(count, number.is(ptx::Operand::Kind::integer) ? int(number.value) + 1 : kMostBarriers);
  });
  return count;
}

}  // namespace

int blocks_per_sm(const Profile& gpu, const Function& function, uint64_t threads, uint64_t dynamic_shared_bytes) {
  const sass::Code& code = function.kernel->code;
  if (threads == 0 || threads > kMostThreadsInBlock ||
      dynamic_shared_bytes > uint64_t(function.most_dynamic_shared_bytes))
    return 0;
  return occupancy_of(gpu, {int(threads), code.registers, code.static_shared_bytes + int(dynamic_shared_bytes)})
      .blocks_per_sm;
}

int most_threads(const Profile& gpu, const Function& function) {
  const std::optional<Dim3>& bound = function.kernel->entry().max_threads;
  int threads = kMostThreadsInBlock;
  while (threads > kWarpSize && blocks_per_sm(gpu, function, threads, 0) == 0) threads -= kWarpSize;
  return bound ? std::min(threads, int(bound->volume())) : threads;
}

int blocks_per_sm_as_preferred(const Profile& gpu, const Function& function, cudaFuncCache cache, uint64_t threads,
                               uint64_t dynamic_shared_bytes) {
  int blocks = blocks_per_sm(gpu, function, threads, dynamic_shared_bytes);
  if (blocks == 0) return 0;
  constexpr std::array kPercentages{100, 100, 0, 50};  // in the order of cudaFuncCache
  const int percentage = function.carveout >= 0
                             ? function.carveout
                             : kPercentages[function.cache != cudaFuncCachePreferNone ? function.cache : cache];
  const int each = allotted_shared_bytes(gpu, function.kernel->code.static_shared_bytes + int(dynamic_shared_bytes));
  if (each > 0)
    blocks = std::min(blocks, carved_out(gpu, std::max(each, gpu.shared_bytes_per_sm * percentage / 100)) / each);
  // An H100's SM has two barriers for each block that it can hold.
  if (gpu.architecture == 90) blocks = std::min(blocks, 2 * gpu.blocks_per_sm / barriers_in(*function.kernel));
  return blocks;
}

}  // namespace warploom::runtime
