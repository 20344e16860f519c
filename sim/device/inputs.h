// What a launch is given, in a form that serves the simulator and a real GPU alike.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/core/element.h"
#include "sim/device/device.h"
#include "sim/kernel/kernel.h"

namespace warploom {

struct Buffer {
  std::string name;
  Element element = Element::f32;
  uint64_t count = 0;
  std::vector<int64_t> shape;                      // how to draw it, rows first; may be empty
  std::function<void(std::span<std::byte>)> fill;  // none for zeros
  std::optional<Texture> texture;                  // the kernel gets a texture object, not a pointer
  std::string variable;                            // the __device__ or __constant__ symbol that it lives in, if any

  uint64_t bytes() const { return count * bytes_of(element); }
  Region region() const { return {name, ptx::Space::global, bytes(), bytes_of(element)}; }
};

struct Inputs {
  // A place in the parameters to which a buffer's address is added. It holds zero, or an offset in bytes.
  struct Pointer {
    uint32_t offset;
    int32_t buffer;
  };

  LaunchShape shape;
  std::vector<Buffer> buffers;
  std::string parameters;
  std::vector<Pointer> pointers;
  // Where the parameters hold a TensorMap::bytes(). One of the pointers is at each, for a map starts with its address.
  std::vector<uint32_t> tensor_maps;
};

// Inputs that have been placed on a simulated device.
class PlacedInputs {
 public:
  // The module is needed only if a buffer lives in one of its variables.
  PlacedInputs(const Inputs& inputs, const ptx::Module* module, int host_threads = 1);

  void refill() const;
  std::span<std::byte> bytes_of(size_t buffer) const { return memory_[buffer]; }
  std::vector<BufferSummary> summaries() const;

  Device device;
  Launch launch;

 private:
  std::vector<Buffer> buffers_;
  int host_threads_;
  std::vector<std::span<std::byte>> memory_;
};

BufferSummary summary_of(const Buffer& buffer, std::span<const std::byte> bytes, int host_threads = 1);

}  // namespace warploom
