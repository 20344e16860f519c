// When the device would do the work that it is given, and what the host has waited for.
//
// The simulator does all work at once, in the order of the calls. Only this knows that a GPU would not have.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace warploom::runtime {

// A point in the device's work: its time, and how much of each stream is certain to be done by then.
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
  static constexpr int kDefaultStream = 0;
  enum class Engine : uint8_t { none, kernels, to_device, to_host };

  struct Work {
    Engine engine = Engine::none;
    double microseconds = 0;
    double share = 1;  // of the engine: small kernels run side by side
  };

  // A blocking stream takes turns with the default one.
  int add_stream(bool is_blocking);
  int streams() const { return int(streams_.size()); }
  // Whether two of its streams can work at once.
  bool may_overlap() const { return streams() > 2 || !streams_.back().is_blocking; }

  Ticket enqueue(int stream, const Work& work, const Moment& after = {});
  // When all that the stream has been given, and all that it would wait for, is done.
  Moment end_of(int stream) const;
  const Moment& end_of_all() const { return all_; }

  double now() const { return host_.time; }
  double time_since_last_work() const { return now() - last_enqueued_; }
  void spend(double microseconds) { host_.time += microseconds; }
  void wait_for(const Moment& moment);
  const Moment& waited_for() const { return host_; }

 private:
  struct Stream {
    bool is_blocking = true;
    Moment end;
  };
  struct Busy {
    double start;
    double end;
    double share;
  };

  double find_room(const Work& work, double ready);

  std::vector<Stream> streams_{1};
  std::map<Engine, std::vector<Busy>> busy_;
  Moment host_;
  Moment all_;
  Moment blocking_;
  uint64_t serial_ = 0;
  double last_enqueued_ = 0;
};

}  // namespace warploom::runtime
