// All that a program's calls share: its devices, its timeline, its errors, and the record that is being made.
// The calls themselves are in calls/, by family. Nothing here starts a process, or knows whether the host is one.
#pragma once

#include "app/cuda/checks/guards.h"
#include "app/cuda/checks/pitches.h"
#include "app/cuda/checks/stream_order.h"
#include "app/cuda/contexts.h"
#include "app/cuda/device_settings.h"
#include "app/cuda/failure.h"
#include "app/cuda/graphs/captures.h"
#include "app/cuda/modules.h"
#include "app/cuda/options.h"
#include "app/cuda/write_log.h"
#include "app/libraries/product.h"
#include "sim/trace/record.h"

namespace warploom::runtime {

// A pointer that the program passed, to something of that type in its own memory.
template <typename T>
struct Pointer {
  Address address = 0;

  Pointer operator+(size_t count) const { return {address + count * sizeof(T)}; }
};

struct Stream {
  int number = 0;
  unsigned flags = 0;
  int priority = 0;
  bool is_destroyed = false;
};

struct Caller {
  std::string call;                 // "cudaMalloc"
  uint64_t thread = 0;              // any number that tells the host's threads apart
  bool has_its_own_stream = false;  // its null stream is the thread's own, and not the default one
  bool is_in_a_callback = false;
};

class Launcher;

class Runtime {
 public:
  Runtime(Host& program, const Options& run_options, const Profile& profile, const gpu::Compiler& tools);

  // Once the program has ended, and the record says how.
  Record finish();

  // The call that is being served
  void begin(const Caller& caller);
  std::string_view call() const { return node_ != nullptr ? node_->call : caller_.call; }
  uint64_t thread() const { return caller_.thread; }
  Site site() const { return node_ != nullptr ? node_->site : host.site(); }
  int& current_device() { return current_devices_[thread()]; }
  // Throws Failure if there is no such device.
  void require_device(int number) const;
  Message describe_missing_device(int number) const;

  // While this lives, the call that described a node counts as the one that is being served.
  class InAGraph {
   public:
    InAGraph(Runtime& runtime, const Node& node) : runtime_(runtime) { enter(&node); }
    InAGraph(const InAGraph&) = delete;
    InAGraph& operator=(const InAGraph&) = delete;
    ~InAGraph() { enter(nullptr); }

   private:
    void enter(const Node* node) const { runtime_.timeline.is_in_a_graph = (runtime_.node_ = node) != nullptr; }

    Runtime& runtime_;
  };
  bool is_in_a_graph() const { return node_ != nullptr; }

  template <typename T>
  T take(Pointer<T> from) {
    T value{};
    require_reached(memory.read(from.address, std::as_writable_bytes(std::span(&value, 1))), from.address);
    return value;
  }
  template <typename T>
  void give(Pointer<T> to, const std::type_identity_t<T>& value) {
    require_reached(memory.write(to.address, std::as_bytes(std::span(&value, 1))), to.address);
  }
  std::string take_bytes(Address from, uint64_t count);

  Finding finding(FindingKind kind, Severity severity, const Message& message) const;  // at the call's line
  void report(const Finding& finding);
  void report(FindingKind kind, Severity severity, const Message& message) { report(finding(kind, severity, message)); }
  // Fills in the call's name, line and times. Call it last.
  void log(HostEvent event, const std::optional<Ticket>& ticket = std::nullopt);

  // Throws Failure if it is no stream's.
  Stream& stream(cudaStream_t handle);
  Stream& add_stream(int device_number, unsigned flags, int priority);
  static cudaStream_t handle_of(int stream);
  Message name_of_stream(int stream) const;
  void remove_stream(cudaStream_t handle);

  // Ends all checks of the buffer, and frees it.
  void free(Buffer& buffer);

  // What the device had to say by then comes out now: its printing, and its fault as a Failure.
  void wait_for(const Moment& moment);

  Host& host;
  const Options& options;
  const Profile& gpu;
  const gpu::Compiler& compiler;
  Device device;  // the memory of all devices, since they share one range of addresses
  Memory memory;
  Modules modules;
  Guards guards;
  Pitches pitches;
  StreamOrder stream_order;
  DeviceSettings settings{gpu, device};
  Timeline timeline{options.devices};
  WriteLog writes{timeline};
  libraries::Multiplier multiplier;
  Contexts contexts{options.devices};
  Events events;
  Graphs graphs;
  Captures captures{graphs, timeline};
  std::set<std::pair<int, int>> peers;  // the first's kernels may use the second's memory
  std::shared_ptr<Launcher> launcher;
  Record record;
  Findings findings;

  // A kernel's fault ends all work, and once the host has seen it, nearly every call returns it.
  struct Fault {
    cudaError_t code;
    Ticket ticket;
    bool is_seen = false;
  };
  std::optional<Fault> fault;
  std::map<uint64_t, cudaError_t> last_errors;  // by thread
  Findings unchecked_launches;

  struct Printed {
    Ticket ticket;
    std::string text;
    Site site;
  };
  std::vector<Printed> printed;       // by kernels that the host has not waited for
  double uncounted_microseconds = 0;  // that the host's own code has really taken

 private:
  void require_reached(bool is_reached, Address address);

  Caller caller_;
  double call_start_ = 0;
  const Node* node_ = nullptr;
  std::deque<Stream> streams_;                               // by number
  std::map<std::pair<uint64_t, int>, int> threads_streams_;  // by thread and device
  std::map<uint64_t, int> current_devices_;                  // by thread
};

}  // namespace warploom::runtime
