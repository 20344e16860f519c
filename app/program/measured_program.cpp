#include "app/program/measured_program.h"

#include <algorithm>
#include <set>

#include "sim/ptx/module.h"

namespace warploom::app {
namespace {

using runtime::HostEvent;
using runtime::Record;
using runtime::Seen;
using runtime::Sighting;

constexpr int kNotReady = 600;  // a query's way of saying no

// Calls that can be twins have the same one: the function, whether the host made the call, and whether it failed.
using Family = std::tuple<std::string, HostEvent::Origin, bool>;

// CUPTI says "cudaMemcpy_ptds_v7000". <<<>>> is one more way to call cudaLaunchKernel.
std::string plain_name(std::string_view call) {
  if (call == "<<<>>>") return "cudaLaunchKernel";
  call.remove_prefix(std::min(call.find_first_not_of('_'), call.size()));
  return std::string(call.substr(0, call.find('_')));
}

Family family_of(const HostEvent& it) { return {plain_name(it.call), it.origin, it.kind == HostEvent::Kind::failure}; }

std::map<Family, std::vector<size_t>> families_in(const Record& record) {
  std::map<Family, std::vector<size_t>> families;
  for (size_t i = 0; i < record.events.size(); ++i) families[family_of(record.events[i])].push_back(i);
  return families;
}

HostEvent::Direction direction_of(const Seen& copy) {
  using enum HostEvent::Direction;
  if (copy.kind == Sighting::Kind::peer_copy) return between_devices;
  return copy.is_from_host ? (copy.is_to_host ? on_host : to_device) : (copy.is_to_host ? to_host : on_device);
}

Dim3 as_dim3(const std::array<int32_t, 3>& sizes) {
  return {uint32_t(sizes[0]), uint32_t(sizes[1]), uint32_t(sizes[2])};
}

class Matcher {
 public:
  explicit Matcher(const Record& simulated) : simulated_(simulated), families_(families_in(simulated)) {}

  MeasuredProgram match(const std::vector<Seen>& seen) {
    std::map<uint32_t, std::vector<const Seen*>> by_call;
    for (const Seen& it : seen) {
      // Work that had not ended when the program did, or that a fault cut short, has no times.
      if (it.kind != Sighting::Kind::ready && it.start != 0 && it.end >= it.start) by_call[it.call].push_back(&it);
    }
    set_the_clock(seen);
    for (auto& [number, parts] : by_call) add_call(parts);
    find_twins();
    number_streams();
    return std::move(measured_);
  }

 private:
  // Starting CUDA takes far longer than most small programs, so the timeline begins after it.
  void set_the_clock(const std::vector<Seen>& seen) {
    uint64_t first_call = UINT64_MAX;
    for (const Seen& it : seen) {
      if (it.kind == Sighting::Kind::call && it.start != 0) first_call = std::min(first_call, it.start);
    }
    const auto ready = std::ranges::find(seen, Sighting::Kind::ready, &Seen::kind);
    zero_ = ready == seen.end() ? first_call : std::max(first_call, ready->end);
    measured_.start_microseconds = double(zero_ - first_call) / 1000;
  }

  double time_of(uint64_t nanoseconds) const { return double(std::max(nanoseconds, zero_) - zero_) / 1000; }

  void add_call(std::vector<const Seen*>& parts) {
    std::ranges::sort(parts, {}, [](const Seen* it) { return std::pair(it->kind != Sighting::Kind::call, it->start); });
    std::span<const Seen* const> work = parts;
    // A library gives the device work through calls that we do not see.
    HostEvent call{.host_start = time_of(parts[0]->start), .host_end = time_of(parts[0]->start)};
    if (const Seen& first = *parts[0]; first.kind == Sighting::Kind::call) {
      work = work.subspan(1);
      call.call = plain_name(first.name);
      call.host_end = time_of(first.end);
      if (first.error != 0 && first.error != kNotReady) call.kind = HostEvent::Kind::failure;
    }
    record_.totals.microseconds = std::max(record_.totals.microseconds, call.host_end);
    if (call.call == "cudaGraphLaunch" && call.kind != HostEvent::Kind::failure) {
      ++record_.totals.graph_launches;
      call.kind = HostEvent::Kind::graph;
      keep(call);
      call.origin = HostEvent::Origin::graph;
      call.host_start = call.host_end;
    } else if (work.empty()) {
      add_idle_call(call);
    }
    for (const Seen* piece : work) {
      keep(with_work(call, *piece));
      call.host_start = call.host_end;
    }
  }

  // Like the simulator, this leaves out calls that only ask something.
  void add_idle_call(HostEvent call) {
    const auto family = families_.find(family_of(call));
    if (family == families_.end()) return;
    const HostEvent& like = simulated_.events[family->second.front()];
    call.kind = like.kind;
    if (call.kind == HostEvent::Kind::launch) {
      call.kernel = number_of_kernel("");
      call.launch = ++record_.totals.launches;
      record_.stopped = "native.times_lost"_id;
    }
    keep(call);
  }

  HostEvent with_work(HostEvent event, const Seen& work) {
    event.stream = streams_.try_emplace({work.device, work.stream}, int(streams_.size())).first->second;
    event.device_start = time_of(work.start);
    event.device_end = time_of(work.end);
    runtime::ProgramTotals& totals = record_.totals;
    totals.microseconds = std::max(totals.microseconds, event.device_end);
    if (work.kind == Sighting::Kind::kernel) {
      describe_launch(event, work);
    } else {
      event.kind = work.kind == Sighting::Kind::fill ? HostEvent::Kind::fill : HostEvent::Kind::copy;
      event.bytes = work.bytes;
      if (event.kind == HostEvent::Kind::copy) event.direction = direction_of(work);
      count_copy(event);
    }
    return event;
  }

  int number_of_kernel(const std::string& symbol) {
    const auto [entry, is_new] = kernels_.try_emplace(symbol, int(kernels_.size()));
    if (is_new) record_.kernels.push_back({.name = ptx::readable_name(symbol), .symbol = symbol});
    return entry->second;
  }

  void describe_launch(HostEvent& event, const Seen& work) {
    event.kernel = number_of_kernel(work.name);
    runtime::KernelRecord& kernel = record_.kernels[event.kernel];
    event.kind = HostEvent::Kind::launch;
    event.label = Message::as_is(runtime::short_name(kernel.name));
    event.launch = ++record_.totals.launches;
    event.shape = {as_dim3(work.grid), as_dim3(work.block), uint32_t(work.bytes)};
    ++kernel.launches;
    kernel.microseconds += event.device_end - event.device_start;
    record_.totals.kernel_microseconds += event.device_end - event.device_start;
  }

  void count_copy(const HostEvent& event) {
    const auto count = [&](HostEvent::Direction way, uint64_t& bytes, double& microseconds) {
      if (event.direction != way) return;
      bytes += event.bytes;
      microseconds += event.device_end - event.device_start;
    };
    runtime::ProgramTotals& it = record_.totals;
    count(HostEvent::Direction::to_device, it.bytes_to_device, it.to_device_microseconds);
    count(HostEvent::Direction::to_host, it.bytes_to_host, it.to_host_microseconds);
    count(HostEvent::Direction::between_devices, it.bytes_between_devices, it.between_devices_microseconds);
  }

  void keep(const HostEvent& event) {
    if (record_.events.size() == runtime::kMostEvents) return void(++record_.events_left_out);
    record_.events.push_back(event);
  }

  // A graph's nodes can run in any order, so they are not matched. Nor is a launch that was of another kernel.
  bool may_be_twins(const HostEvent& ours, const HostEvent& theirs) const {
    if (ours.origin != HostEvent::Origin::host) return false;
    return ours.kernel == HostEvent::kNone || ours.stream == HostEvent::kNone ||
           (theirs.kernel != HostEvent::kNone &&
            record_.kernels[ours.kernel].name == simulated_.kernels[theirs.kernel].name);
  }

  void find_twins() {
    measured_.twins.assign(simulated_.events.size(), HostEvent::kNone);
    const bool is_cut = record_.events_left_out > 0 && simulated_.events_left_out > 0;
    for (const auto& [family, ours] : families_in(record_)) {
      const auto theirs = families_.find(family);
      if (theirs == families_.end() || (theirs->second.size() != ours.size() && !is_cut)) continue;
      for (size_t i = 0; i < std::min(ours.size(), theirs->second.size()); ++i) {
        HostEvent& event = record_.events[ours[i]];
        const HostEvent& twin = simulated_.events[theirs->second[i]];
        if (!may_be_twins(event, twin)) continue;
        measured_.twins[theirs->second[i]] = int(ours[i]);
        event.call = twin.call;
        event.label = twin.label;
        event.file = twin.file;
        event.line = twin.line;
        if (event.stream != HostEvent::kNone) continue;
        event.bytes = twin.bytes;
        event.shape = twin.shape;
      }
    }
  }

  // A stream gets the number that its twin has, and otherwise one that is free.
  void number_streams() {
    std::map<int, int> numbers;
    std::set<int> taken;
    for (size_t i = 0; i < measured_.twins.size(); ++i) {
      const int ours =
          measured_.twins[i] == HostEvent::kNone ? HostEvent::kNone : record_.events[measured_.twins[i]].stream;
      const int theirs = simulated_.events[i].stream;
      if (ours != HostEvent::kNone && theirs != HostEvent::kNone && !numbers.contains(ours) &&
          taken.insert(theirs).second)
        numbers[ours] = theirs;
    }
    record_.streams = simulated_.streams;
    record_.stream_devices = simulated_.stream_devices;
    for (const auto& [place, stream] : streams_) {
      if (!numbers.try_emplace(stream, record_.streams).second) continue;
      ++record_.streams;
      if (!record_.stream_devices.empty()) record_.stream_devices.push_back(int(place.first));
    }
    for (HostEvent& event : record_.events) {
      if (event.stream != HostEvent::kNone) event.stream = numbers.at(event.stream);
    }
  }

  const Record& simulated_;
  std::map<Family, std::vector<size_t>> families_;  // of the simulated events
  MeasuredProgram measured_;
  Record& record_ = measured_.record;
  uint64_t zero_ = 0;
  std::map<std::pair<uint32_t, uint32_t>, int> streams_;  // by CUPTI's device and stream, numbered as they came
  std::map<std::string, int> kernels_;                    // by symbol
};

}  // namespace

MeasuredProgram match_to(const Record& simulated, const runtime::Watched& watched) {
  MeasuredProgram measured = Matcher(simulated).match(watched.seen);
  measured.record.output = watched.ending.output;
  measured.record.errors = watched.ending.errors;
  measured.record.exit_status = watched.ending.status;
  if (!watched.is_complete) measured.record.stopped = "native.notes_lost"_id;
  return measured;
}

}  // namespace warploom::app
