// Launches that kernels make (dynamic parallelism).
//
// A kernel cannot wait for its children, so a GPU is free to start them only when it has ended. The simulator always
// does. The calls that a kernel makes are ordinary device code of ours, which writes each launch down in a list.
#pragma once

#include <string>
#include <vector>

#include "gpu/compile/compiler.h"
#include "sim/core/geometry.h"
#include "sim/device/journal.h"

namespace warploom::runtime {

inline constexpr std::string_view kDeviceRuntimePrefix = "__cudaCDP2";  // of those calls' symbols
inline constexpr std::string_view kLaunchList = "__launch_list";        // the variable's

// To link with code that makes such calls.
std::string device_runtime_ptx(const gpu::Compiler& compiler, Progress* progress);

struct NestedLaunch {
  enum class Order : uint8_t {
    in_stream,
    alone,  // cudaStreamFireAndForget
    last,   // cudaStreamTailLaunch
  };

  size_t kernel;  // in Linked::kernels
  LaunchShape shape;
  std::string parameters;  // with room to spare
  Order order;
  std::pair<uint64_t, uint64_t> stream;  // the parent's block, and the stream's handle in it
};

// In the order that they were made. Empties the list, of which a launch has written `written`. Throws InputError.
std::vector<NestedLaunch> take_launches(std::span<std::byte> list, const Extent& written);

}  // namespace warploom::runtime
