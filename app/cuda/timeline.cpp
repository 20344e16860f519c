#include "app/cuda/timeline.h"

#include <algorithm>
#include <cmath>

#include "app/cuda/costs.h"

namespace warploom::runtime {
namespace {

constexpr size_t kMostRemembered = 256;

}  // namespace

void Moment::join(const Moment& other) {
  time = std::max(time, other.time);
  for (const auto& [stream, serial] : other.done) done[stream] = std::max(done[stream], serial);
}

int Timeline::add_stream(bool is_blocking) {
  streams_.push_back({is_blocking});
  return streams() - 1;
}

Moment Timeline::end_of(int stream) const {
  if (stream == kDefaultStream) return blocking_;
  Moment end = streams_[stream].end;
  if (streams_[stream].is_blocking) end.join(streams_[kDefaultStream].end);
  return end;
}

// The earliest time from which the work fits beside all that has its place already.
double Timeline::find_room(const Work& work, double ready) {
  std::vector<Busy>& busy = busy_[work.engine];
  std::erase_if(busy, [&](const Busy& it) { return it.end <= now(); });
  if (busy.size() > kMostRemembered) busy.erase(busy.begin());
  double start = ready;
  while (true) {
    double taken = 0;
    double first_end = HUGE_VAL;
    for (const Busy& other : busy) {
      if (other.end <= start || other.start >= start + work.microseconds) continue;
      taken += other.share;
      first_end = std::min(first_end, other.end);
    }
    if (taken + work.share <= 1 + 1e-9) break;
    start = first_end;
  }
  busy.push_back({start, start + work.microseconds, work.share});
  return start;
}

Ticket Timeline::enqueue(int stream, const Work& work, const Moment& after) {
  Moment moment = end_of(stream);
  moment.join(after);
  const double ready = std::max(moment.time, now() + costs::kToReachTheDevice);
  const double start = work.engine == Engine::none ? ready : find_room(work, ready);
  moment.time = start + work.microseconds;
  moment.done[stream] = ++serial_;
  last_enqueued_ = now();
  all_.join(moment);
  if (streams_[stream].is_blocking) blocking_.join(moment);
  streams_[stream].end = moment;
  return {stream, serial_, start, moment.time};
}

void Timeline::wait_for(const Moment& moment) {
  const bool is_later = moment.time > now();
  host_.join(moment);
  if (is_later) spend(costs::kToReachTheHost);
}

}  // namespace warploom::runtime
