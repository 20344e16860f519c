// When the devices would do the work that they are given, and what the host has waited for.
//
// The simulator does all work at once, in the order of the calls. Only this knows that a GPU would not have.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace warploom::runtime {

// A point in the devices' work: its time, and how much of each stream is certain to be done by then.
struct Moment {
  double time = 0;
  std::map<int, uint64_t> done;

  void join(const Moment& other);
};

// One piece of work, once it has its place.
struct Ticket {
  int stream = 0;
  uint64_t serial = 0;
  double start = 0;
  double end = 0;

  bool is_done_by(const Moment& moment) const {
    return moment.done.contains(stream) && moment.done.at(stream) >= serial;
  }
};

class Timeline {
 public:
  enum class Engine : uint8_t { none, kernels, to_device, to_host };

  struct Work {
    Engine engine = Engine::none;
    double microseconds = 0;
    double share = 1;  // of the engine: small kernels run side by side
    // For a launch by a kernel, which is part of that kernel's stream but need not wait for its end.
    std::optional<double> ready_at;
  };

  // Each device's default stream has the device's own number.
  explicit Timeline(int devices);
  bool is_default(int stream) const { return stream < int(devices_.size()); }

  // A blocking stream takes turns with its device's default one.
  int add_stream(int device, bool is_blocking);
  std::optional<int> takes_turns_with(int stream) const;
  int streams() const { return int(streams_.size()); }
  int device_of(int stream) const { return streams_[stream].device; }
  // Whether two of its streams can work at once.
  bool may_overlap() const { return streams() > 2 || (streams() == 2 && !takes_turns_with(1)); }

  Ticket enqueue(int stream, const Work& work, const Moment& after = {});
  // How many launches, copies and the like there have been. Nothing else changes the device's own memory.
  uint64_t pieces_of_work() const { return pieces_of_work_; }
  // When all that the stream has been given, and all that it would wait for, is done.
  Moment end_of(int stream) const;
  const Moment& end_of_device(int device) const { return devices_[device].all; }
  Moment end_of_all() const;

  double now() const { return host_.time; }
  double time_since_last_work() const { return now() - last_enqueued_; }
  void spend(double microseconds) { host_.time += is_in_a_graph ? 0 : microseconds; }
  void wait_for(const Moment& moment);
  const Moment& waited_for() const { return host_; }

  // The host pays for a graph only once, and the device starts each of its nodes sooner.
  bool is_in_a_graph = false;
  double time_to_start() const;

 private:
  struct Stream {
    int device = 0;
    bool is_blocking = true;
    Moment end;
  };
  struct Busy {
    double start;
    double end;
    double share;
  };
  struct Device {
    std::map<Engine, std::vector<Busy>> busy;
    Moment all;
    Moment blocking;
  };

  double find_room(std::vector<Busy>& busy, const Work& work, double ready) const;

  std::vector<Stream> streams_;
  std::vector<Device> devices_;
  Moment host_;
  uint64_t serial_ = 0;
  uint64_t pieces_of_work_ = 0;
  double last_enqueued_ = 0;
};

}  // namespace warploom::runtime
