// What a whole program did, as plain data: its calls on a simulated timeline, its kernels, and its mistakes.
// Records are saved, so enumerations go by number. Times are microseconds since the program's first call.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/device/texture.h"
#include "sim/sass/code.h"
#include "sim/trace/trace.h"

namespace warploom::runtime {

// One call of the CUDA runtime. The host is inside it from host_start to host_end, and what it asked
// of the device happens from device_start to device_end, which may be much later.
struct HostEvent {
  static constexpr int kNone = -1;
  enum class Kind : uint8_t {
    allocate,
    free,
    copy,
    fill,
    launch,
    wait,         // the host waits for the device
    mark,         // an event is recorded
    stream_wait,  // a stream waits for an event
    callback,
    failure,  // a call that returned an error
    library,  // work of cuBLAS or cuRAND
    graph,    // a graph is launched. Its nodes are the events that follow
  };
  enum class Direction : uint8_t { none, to_device, to_host, on_device, on_host, between_devices };
  enum class Origin : uint8_t { host, graph, kernel };

  Kind kind = Kind::allocate;
  std::string call;  // "cudaMemcpy", or "<<<>>>"
  Message label;     // the buffer's name, the kernel's short one, what is waited for, or what went wrong
  std::string file;  // empty if the line is not known
  int line = 0;
  double host_start = 0;
  double host_end = 0;
  int stream = kNone;  // 0 is the default stream. With none, the call has no part on the device
  double device_start = 0;
  double device_end = 0;
  uint64_t bytes = 0;
  Direction direction = Direction::none;
  Origin origin = Origin::host;  // what gave the device this work

  // Of a launch
  uint64_t launch = 0;  // the first is 1
  int kernel = kNone;   // in Record::kernels
  LaunchShape shape;
  std::optional<uint64_t> cycles;
  // Its cycles are scaled from an earlier launch with other arguments or other work. The time of a tile kernel or of a
  // library's work is always an estimate.
  bool is_estimated = false;
  uint64_t parent = 0;  // the launch that made this one, if a kernel did
};

// A kernel, over all its launches.
struct KernelRecord {
  std::string name;  // in full, for scripts. People get short_name(name)
  std::string symbol;
  int module = 0;  // in Record::modules
  sass::Code machine;
  uint64_t launches = 0;
  uint64_t timed_launches = 0;      // by the timing model; the others take their cycles from those
  uint64_t estimated_launches = 0;  // see HostEvent::is_estimated
  uint64_t cycles = 0;
  uint64_t warp_instructions = 0;
  double microseconds = 0;
  std::vector<Finding> findings;  // ranked
  bool is_of_tiles = false;       // so its module is Tile IR
};

// A long name without its inner namespaces and its template's arguments: "cub::DeviceScanKernel<...>".
std::string short_name(std::string_view name);

// A launch with all that it was given, so that it can be run again alone.
struct KeptLaunch {
  struct Buffer {
    std::string name;
    uint64_t bytes = 0;
    std::optional<int> contents;  // in Record::contents, as they were before the launch; none for zeros
    bool is_variable = false;
    std::optional<Texture> texture;
    std::optional<Element> element;  // of an array of Python's. It then has the name of the kernel's parameter
    std::vector<int64_t> shape;      // the same, if it is known
  };
  // Eight bytes of the parameters that stand for a buffer. They hold the offset into it.
  struct Pointer {
    uint32_t offset = 0;
    int32_t buffer = 0;
  };

  uint64_t launch = 0;
  int kernel = 0;
  LaunchShape shape;
  std::string parameters;
  std::vector<Pointer> pointers;
  std::vector<Buffer> buffers;
  Message problem;  // why it cannot be run alone; it then has no buffers
};

struct ProgramTotals {
  uint64_t launches = 0;
  uint64_t bytes_to_device = 0;
  uint64_t bytes_to_host = 0;
  uint64_t peak_bytes = 0;  // of device memory
  double kernel_microseconds = 0;
  double to_device_microseconds = 0;
  double to_host_microseconds = 0;
  double microseconds = 0;  // until the host and the device had both finished

  double host_microseconds = 0;  // of the host's own code, where that was counted
  uint64_t graph_launches = 0;
  uint64_t nested_launches = 0;  // those of `launches` that kernels made
  uint64_t library_calls = 0;    // that gave the device work
  double library_microseconds = 0;
  uint64_t bytes_between_devices = 0;
  double between_devices_microseconds = 0;
};

struct Record {
  std::vector<HostEvent> events;  // in the order of the calls
  uint64_t events_left_out = 0;   // after those
  int streams = 1;
  std::vector<int> stream_devices;  // the device of each stream, if there are several devices
  ProgramTotals totals;             // of all events
  std::vector<KernelRecord> kernels;
  std::vector<std::string> modules;  // PTX, or Tile IR
  std::vector<KeptLaunch> kept;      // in order
  std::vector<std::string> contents;
  std::vector<Finding> findings;  // the host's mistakes, ranked

  std::string output;  // the start of what it wrote to its standard streams, if they were captured
  std::string errors;
  int exit_status = 0;  // 128 plus the signal, if one ended it
  Message stopped;      // why Warploom ended it, if it did
};

}  // namespace warploom::runtime
