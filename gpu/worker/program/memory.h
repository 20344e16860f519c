// One of a launch's buffers on the real GPU: plain memory, a texture, or a module's variable.
#pragma once

#include <optional>
#include <string>

#include "gpu/worker/program/driver.h"
#include "gpu/worker/protocol.h"
#include "sim/device/tensor_map.h"

namespace warploom::gpu {

// The worker serves one measurement and then ends, so its memory is never freed.
class DeviceBuffer {
 public:
  DeviceBuffer(const BufferLayout& layout, std::string contents, std::string variable);

  void bind(CUmodule module);
  // Which half of L2 holds a few kilobytes is luck, and changes a tiny launch's time by half. So a small buffer can
  // move to either of two places, 0 and 1, that lie in different halves. With none it goes back to its own.
  void move_to(std::optional<int> place);
  void upload() const;
  std::string download() const;

  uint64_t address() const { return address_; }
  uint64_t handle() const { return array_ != nullptr ? texture_ : address_; }

 private:
  void make_texture();

  BufferLayout layout_;
  std::string contents_;
  std::string variable_;
  CUdeviceptr address_ = 0;
  CUdeviceptr own_place_ = 0;
  CUdeviceptr other_places_ = 0;
  CUarray array_ = nullptr;
  CUtexObject texture_ = 0;
};

// A tensor map as this GPU's driver makes it, for an array at that address.
CUtensorMap encoded(const TensorMap& map, uint64_t address);

}  // namespace warploom::gpu
