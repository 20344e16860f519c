#include "app/cuda/device_runtime.h"

#include <regex>

#include "app/cuda/linker.h"
#include "sim/core/bytes.h"
#include "sim/core/error.h"
#include "sim/ptx/module.h"

namespace warploom::runtime {
namespace {

constexpr int kOldestArchitecture = 75;
constexpr uint64_t kListBytes = 16 << 20;
constexpr uint64_t kTailLaunch = 3;
constexpr uint64_t kFireAndForget = 4;

// As the source below has it. Its parameters follow.
struct Slot {
  KernelAddress kernel;
  uint64_t stream;
  uint64_t parent_block;
  Dim3 grid;
  Dim3 block;
  uint32_t shared_bytes;
  uint32_t bytes;
  uint64_t is_launched;
};
static_assert(sizeof(Slot) == 64);

// The compiler has its own ideas about the real names, so each gets its prefix only in the PTX.
constexpr const char* kDeviceRuntimeSource = R"(
using u64 = unsigned long long;
struct Slot { u64 kernel, stream, parent_block; dim3 grid, block; unsigned shared_bytes, bytes; u64 is_launched; };
struct alignas(64) List {
  u64 used, streams, padding[6];
  char slots[LIST_BYTES];
  unsigned char errors[1 << 20];  // each thread's last
};
__device__ List __launch_list;

__device__ u64 block_number() { return (u64(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
__device__ unsigned char& last_error() {
  const u64 thread = ((block_number() * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  return __launch_list.errors[thread % sizeof(__launch_list.errors)];
}
__device__ bool is_within(dim3 size, unsigned x, unsigned y, unsigned z) {
  return size.x - 1 < x && size.y - 1 < y && size.z - 1 < z;
}

#define CALL(type, name) extern "C" __device__ __noinline__ __attribute__((used)) type ours_##name
#define STREAM_CALL(name, parameters, ...) \
  CALL(int, name) parameters { __VA_ARGS__ } CALL(int, name##_ptsz) parameters { __VA_ARGS__ }

CALL(Slot*, GetParameterBufferV2)(u64 kernel, dim3 grid, dim3 block, unsigned shared_bytes) {
  const unsigned bytes = sizeof(Slot) + (unsigned(kernel) + 63) / 64 * 64;
  const u64 at = atomicAdd(&__launch_list.used, bytes);
  if (at + bytes > LIST_BYTES) return nullptr;
  Slot* slot = (Slot*)&__launch_list.slots[at];
  *slot = {kernel, 0, block_number(), grid, block, shared_bytes, bytes, 0};
  return slot + 1;
}
STREAM_CALL(LaunchDeviceV2, (Slot* parameters, u64 stream),
  Slot& it = parameters[-1];
  it.stream = stream;
  it.is_launched = 1;
  const bool fits = is_within(it.grid, 0x7fffffff, 65535, 65535) && is_within(it.block, 1024, 1024, 64) &&
                    it.block.x * it.block.y * it.block.z <= 1024;
  return fits ? 0 : last_error() = 9;)

CALL(int, PeekAtLastError)() { return last_error(); }
CALL(int, GetLastError)() {
  const int error = last_error();
  if (error != 0) last_error() = 0;
  return error;
}
CALL(const char*, GetErrorName)(int error) {
  return error == 0 ? "cudaSuccess" : error == 2 ? "cudaErrorMemoryAllocation"
       : error == 9 ? "cudaErrorInvalidConfiguration" : "unrecognized error code";
}
CALL(const char*, GetErrorString)(int error) {
  return error == 0 ? "no error" : error == 2 ? "out of memory"
       : error == 9 ? "invalid configuration argument" : "unrecognized error code";
}

CALL(int, StreamCreateWithFlags)(u64* stream, unsigned) { return *stream = 16 + atomicAdd(&__launch_list.streams, 1), 0; }
CALL(int, StreamDestroy)(u64) { return 0; }
// Children run one after another, so no event has anything to wait for.
CALL(int, EventCreateWithFlags)(u64* event, unsigned) { return *event = 1, 0; }
CALL(int, EventDestroy)(u64) { return 0; }
STREAM_CALL(EventRecord, (u64, u64), return 0;)
STREAM_CALL(StreamWaitEvent, (u64, u64, unsigned), return 0;)

CALL(int, Malloc)(void** result, size_t bytes) { return (*result = malloc(bytes)) != nullptr ? 0 : last_error() = 2; }
CALL(int, Free)(void* memory) { return free(memory), 0; }
)";

}  // namespace

std::string device_runtime_ptx(const gpu::Compiler& compiler, Progress* progress) {
  std::string ptx = compiler
                        .compile({.files = {{"device_runtime.cu", kDeviceRuntimeSource}},
                                  .architecture = kOldestArchitecture,
                                  .defines = {fmt::format("LIST_BYTES={}", kListBytes)}},
                                 progress)
                        .ptx;
  const auto replace = [&](const char* pattern, const std::string& by) {
    ptx = std::regex_replace(ptx, std::regex(pattern), by);
  };
  replace("\n\\.func(.* ours_)", "\n.visible .func$1");
  replace("ours_", std::string(kDeviceRuntimePrefix));
  replace("\"device_runtime", fmt::format("\"{}device_runtime", ptx::kToolkitFolder));
  return ptx;
}

std::vector<NestedLaunch> take_launches(std::span<std::byte> list, const Extent& written) {
  using Order = NestedLaunch::Order;
  const auto used = read_as<uint64_t>(list.data());
  if (used > kListBytes) refuse("nested.too_many"_id, {{"mebibytes", kListBytes >> 20}});
  std::vector<NestedLaunch> launches;
  for (ByteReader slots(as_text(list.subspan(sizeof(Slot), used)), "format.call"_id); !slots.at_end();) {
    const auto it = slots.read<Slot>();
    const std::string_view parameters = slots.take(it.bytes - sizeof(Slot));
    if (it.is_launched == 0) continue;
    const Order order = it.stream == kTailLaunch      ? Order::last
                        : it.stream == kFireAndForget ? Order::alone
                                                      : Order::in_stream;
    launches.push_back({it.kernel.number - size_t{1},
                        {it.grid, it.block, it.shared_bytes},
                        std::string(parameters),
                        order,
                        {it.parent_block, it.stream}});
  }
  if (!written.empty()) std::ranges::fill(list.subspan(written.first, written.end - written.first), std::byte{0});
  return launches;
}

}  // namespace warploom::runtime
