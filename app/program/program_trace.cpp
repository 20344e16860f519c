#include "app/program/program_trace.h"

#include <algorithm>

namespace warploom::app {

using runtime::HostEvent;
using runtime::KeptLaunch;

namespace {

// The time that the device's work would take if it did one thing at a time, less the time that it did take.
double overlap_in(const runtime::Record& record) {
  std::vector<std::pair<double, double>> spans;
  for (const HostEvent& it : record.events) {
    if (is_work(it)) spans.emplace_back(it.device_start, it.device_end);
  }
  std::ranges::sort(spans);
  double overlap = 0;
  double busy_until = 0;
  for (const auto& [start, end] : spans) {
    overlap += std::max(std::min(end, busy_until) - start, 0.0);
    busy_until = std::max(busy_until, end);
  }
  return overlap;
}

}  // namespace

bool is_work(const HostEvent& event) {
  using enum HostEvent::Kind;
  return event.stream != HostEvent::kNone &&
         (event.kind == launch || event.kind == copy || event.kind == fill || event.kind == library);
}

std::vector<Finding> ProgramTrace::findings() const {
  std::vector<Finding> all = record.findings;
  for (const runtime::KernelRecord& kernel : record.kernels)
    all.insert(all.end(), kernel.findings.begin(), kernel.findings.end());
  rank(all);
  return all;
}

const KeptLaunch* ProgramTrace::kept(uint64_t launch) const {
  const auto found = std::ranges::find(record.kept, launch, &KeptLaunch::launch);
  return found == record.kept.end() ? nullptr : &*found;
}

const KeptLaunch* ProgramTrace::nearest_kept(const HostEvent& launch) const {
  const KeptLaunch* nearest = nullptr;
  for (const KeptLaunch& it : record.kept) {
    if (it.kernel == launch.kernel && it.launch <= launch.launch && it.problem.empty()) nearest = &it;
  }
  return nearest;
}

Settings figures_of(const runtime::Record& record) {
  const runtime::ProgramTotals& totals = record.totals;
  uint64_t cycles = 0;
  for (const runtime::KernelRecord& kernel : record.kernels) cycles += kernel.cycles;
  Settings figures{
      {"launches", Number::of(int64_t(totals.launches))},
      {"cycles", Number::of(int64_t(cycles))},
      {"bytes_to_device", Number::of(int64_t(totals.bytes_to_device))},
      {"bytes_to_host", Number::of(int64_t(totals.bytes_to_host))},
      {"peak_bytes", Number::of(int64_t(totals.peak_bytes))},
      {"kernel_microseconds", Number::of_real(totals.kernel_microseconds)},
      {"to_device_microseconds", Number::of_real(totals.to_device_microseconds)},
      {"to_host_microseconds", Number::of_real(totals.to_host_microseconds)},
      {"host_microseconds", Number::of_real(totals.host_microseconds)},
      {"graph_launches", Number::of(int64_t(totals.graph_launches))},
      {"nested_launches", Number::of(int64_t(totals.nested_launches))},
      {"library_calls", Number::of(int64_t(totals.library_calls))},
      {"library_microseconds", Number::of_real(totals.library_microseconds)},
      {"bytes_between_devices", Number::of(int64_t(totals.bytes_between_devices))},
      {"between_devices_microseconds", Number::of_real(totals.between_devices_microseconds)},
      {"overlap_microseconds", Number::of_real(overlap_in(record))},
      {"failed_calls", Number::of(std::ranges::count(record.events, HostEvent::Kind::failure, &HostEvent::kind))},
      {"microseconds", Number::of_real(totals.microseconds)}};
  const auto first = std::ranges::find(record.events, HostEvent::Kind::launch, &HostEvent::kind);
  if (first == record.events.end()) return figures;
  figures["launch_called"] = Number::of_real(first->host_start);
  figures["launch_returned"] = Number::of_real(first->host_end);
  figures["kernel_started"] = Number::of_real(first->device_start);
  figures["kernel_ended"] = Number::of_real(first->device_end);
  return figures;
}

Settings figures_of(const MeasuredProgram& measured) {
  Settings figures = figures_of(measured.record);
  for (const char* unknown :
       {"cycles", "peak_bytes", "host_microseconds", "nested_launches", "library_calls", "library_microseconds"})
    figures.erase(unknown);
  figures["start_microseconds"] = Number::of_real(measured.start_microseconds);
  return figures;
}

Settings figures_of(const ProgramTrace& trace) {
  Settings figures = figures_of(trace.record);
  for (const auto& [name, figure] : trace.measured ? figures_of(*trace.measured) : Settings())
    figures["measured." + name] = figure;
  return figures;
}

}  // namespace warploom::app
