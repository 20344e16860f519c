#include "app/program/program_trace.h"

#include <algorithm>

namespace warploom::app {

using runtime::HostEvent;
using runtime::KeptLaunch;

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

Settings figures_of(const ProgramTrace& trace) {
  const runtime::ProgramTotals& totals = trace.record.totals;
  uint64_t cycles = 0;
  for (const runtime::KernelRecord& kernel : trace.record.kernels) cycles += kernel.cycles;
  Settings figures{{"launches", Number::of(int64_t(totals.launches))},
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
                   {"microseconds", Number::of_real(totals.microseconds)}};
  const auto first = std::ranges::find(trace.record.events, HostEvent::Kind::launch, &HostEvent::kind);
  if (first == trace.record.events.end()) return figures;
  figures["launch_called"] = Number::of_real(first->host_start);
  figures["launch_returned"] = Number::of_real(first->host_end);
  figures["kernel_started"] = Number::of_real(first->device_start);
  figures["kernel_ended"] = Number::of_real(first->device_end);
  return figures;
}

}  // namespace warploom::app
