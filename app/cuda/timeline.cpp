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

Timeline::Timeline(int devices) : devices_(devices) {
  for (int device = 0; device < devices; ++device) add_stream(device, true);
}

int Timeline::add_stream(int device, bool is_blocking) {
  streams_.push_back({device, is_blocking});
  return streams() - 1;
}

std::optional<int> Timeline::takes_turns_with(int stream) const {
  return streams_[stream].is_blocking && !is_default(stream) ? std::optional(device_of(stream)) : std::nullopt;
}

Moment Timeline::end_of(int stream) const {
  if (is_default(stream)) return devices_[stream].blocking;
  Moment end = streams_[stream].end;
  if (const std::optional<int> other = takes_turns_with(stream)) end.join(streams_[*other].end);
  return end;
}

Moment Timeline::end_of_all() const {
  Moment end;
  for (const Device& device : devices_) end.join(device.all);
  return end;
}

double Timeline::time_to_start() const { return is_in_a_graph ? costs::kToStartInAGraph : costs::kToStart; }

// The earliest time from which the work fits beside all that has its place already.
double Timeline::find_room(std::vector<Busy>& busy, const Work& work, double ready) const {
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
  Device& device = devices_[device_of(stream)];
  const double ready = work.ready_at.value_or(std::max(moment.time, now() + costs::kToReachTheDevice));
  const double start = work.engine == Engine::none ? ready : find_room(device.busy[work.engine], work, ready);
  moment.time = std::max(moment.time, start + work.microseconds);
  moment.done[stream] = ++serial_;
  pieces_of_work_ += int(work.engine != Engine::none || work.microseconds > 0);
  last_enqueued_ = now();
  device.all.join(moment);
  if (streams_[stream].is_blocking) device.blocking.join(moment);
  streams_[stream].end = moment;
  return {stream, serial_, start, start + work.microseconds};
}

void Timeline::wait_for(const Moment& moment) {
  const bool is_later = moment.time > now();
  host_.join(moment);
  if (is_later) spend(costs::kToReachTheHost);
}

}  // namespace warploom::runtime
