// What the app and the GPU worker say to each other. Each message is a Parcel, with these structs
// inside as plain bytes, so both ends must be of one version.
//
//   worker: {version}
//   app:    {do: "open", device}                         worker: {name, properties}
//   app:    {do: "inputs", buffers, contents.N, variable.N}  worker: {}
//   app:    {do: "launch", cubin, symbol, order, parameters, pointers, map_offsets, maps, log_start}
//                       worker: {result, microseconds, addresses, log.N, output.N, printed}
//
// Any answer may be {failure, cause} instead. The failure is a packed Message.
#pragma once

#include <cstdint>
#include <string>

#include "sim/core/geometry.h"
#include "sim/device/texture.h"

namespace warploom::gpu {

inline constexpr const char* kProtocolVersion = "4";
inline constexpr const char* kLogVariable =
    "warploom_probe_log";  // gets the log's address; without it, a last parameter does

enum class FailureCause : uint8_t { no_driver, no_gpu, other };

struct DeviceProperties {
  int32_t driver_version = 0;  // 13000 for CUDA 13.0
  int32_t architecture = 0;
  int32_t sms = 0;
  int32_t warps_per_sm = 0;
  int32_t blocks_per_sm = 0;
  int32_t registers_per_sm = 0;
  int32_t shared_bytes_per_sm = 0;
  int32_t shared_bytes_per_block = 0;
  int32_t shared_bytes_reserved = 0;
  int32_t l2_bytes = 0;
  int32_t clock_khz = 0;
  int32_t memory_clock_khz = 0;
  int32_t memory_bus_bits = 0;

  std::string cuda_version() const {  // "13.0"
    return std::to_string(driver_version / 1000) + "." + std::to_string(driver_version % 1000 / 10);
  }
};

struct BufferLayout {
  uint64_t bytes = 0;
  Texture texture;  // of no width for a plain buffer
};

// Timed launches that have a log take these in turn, as places for their small buffers.
inline constexpr int kPlacements = 2;

// Each launch starts from freshly uploaded inputs. The first warms up, and gives the outputs and the printed text.
struct LaunchOrder {
  LaunchShape shape;
  int32_t timed_launches = 0;
  uint64_t log_bytes = 0;  // zeros, but for log_start. Each timed launch's log comes back, or else the first's.
  bool is_cooperative = false;
  bool wants_outputs = false;
};

struct LaunchResult {
  int32_t registers = 0;
  int32_t blocks_per_sm = 0;
};

}  // namespace warploom::gpu
