// A whole program's .wlt file. As in trace_fields.h, the names are part of the format: add, and never rename.
#include <algorithm>
#include <cmath>

#include "app/files/trace_codec.h"
#include "app/program/program_trace.h"
#include "app/scenario/profiles.h"
#include "sim/device/occupancy.h"

namespace warploom::app {

using runtime::HostEvent;
using runtime::KeptLaunch;
using runtime::Record;

namespace codec {

#define FIELD(member) field(#member, it.member)

// clang-format off
// NOLINTBEGIN(misc-use-internal-linkage): the codec finds these by their namespace
void for_fields(auto& field, HostEvent& it) {
  FIELD(kind); FIELD(call); FIELD(label); FIELD(file); FIELD(line); FIELD(host_start); FIELD(host_end); FIELD(stream);
  FIELD(device_start); FIELD(device_end); FIELD(bytes); FIELD(direction); FIELD(launch); FIELD(kernel); FIELD(shape);
  FIELD(cycles); FIELD(is_estimated); FIELD(origin); FIELD(parent);
}
void for_fields(auto& field, runtime::KernelRecord& it) {
  FIELD(name); FIELD(symbol); FIELD(module); FIELD(machine); FIELD(launches); FIELD(timed_launches);
  FIELD(estimated_launches); FIELD(cycles); FIELD(warp_instructions); FIELD(microseconds); FIELD(findings);
  FIELD(is_of_tiles);
}
void for_fields(auto& field, Sampling& it) { FIELD(edge); FIELD(linear); FIELD(normalized); }
void for_fields(auto& field, Texture& it) {
  FIELD(element); FIELD(channels); FIELD(width); FIELD(height); FIELD(sampling);
}
void for_fields(auto& field, KeptLaunch::Buffer& it) {
  FIELD(name); FIELD(bytes); FIELD(contents); FIELD(is_variable); FIELD(texture); FIELD(element); FIELD(shape);
}
void for_fields(auto& field, KeptLaunch& it) {
  FIELD(launch); FIELD(kernel); FIELD(shape); FIELD(parameters); FIELD(pointers); FIELD(buffers); FIELD(problem);
}
void for_fields(auto& field, runtime::ProgramTotals& it) {
  FIELD(launches); FIELD(bytes_to_device); FIELD(bytes_to_host); FIELD(peak_bytes); FIELD(kernel_microseconds);
  FIELD(to_device_microseconds); FIELD(to_host_microseconds); FIELD(microseconds); FIELD(host_microseconds);
  FIELD(graph_launches); FIELD(nested_launches); FIELD(library_calls); FIELD(library_microseconds);
  FIELD(bytes_between_devices); FIELD(between_devices_microseconds);
}
void for_fields(auto& field, Record& it) {
  FIELD(events); FIELD(events_left_out); FIELD(streams); FIELD(totals); FIELD(kernels); FIELD(modules); FIELD(kept);
  FIELD(contents); FIELD(findings); FIELD(output); FIELD(errors); FIELD(exit_status); FIELD(stopped);
  FIELD(stream_devices);
}
void for_fields(auto& field, MeasuredProgram& it) {
  FIELD(device); FIELD(record); FIELD(twins); FIELD(start_microseconds);
}
void for_fields(auto& field, ProgramTrace& it) {
  FIELD(name); FIELD(files); FIELD(defines); FIELD(has_own_flags); FIELD(compiler); FIELD(log); FIELD(gpu);
  FIELD(record); FIELD(measured);
}
// NOLINTEND(misc-use-internal-linkage)
// clang-format on

#undef FIELD

}  // namespace codec

namespace {

constexpr int kMostStreams = 1 << 24;

bool is_span(double start, double end) { return start >= 0 && start <= end && std::isfinite(end); }

void validate_findings(const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) require_sense(finding.severity <= Severity::note, "trace.its_findings"_id);
}

void validate_event(const HostEvent& it, const Record& record) {
  require_sense(it.kind <= HostEvent::Kind::graph && it.direction <= HostEvent::Direction::between_devices &&
                    it.origin <= HostEvent::Origin::kernel && is_span(it.host_start, it.host_end) &&
                    is_span(it.device_start, it.device_end) && it.stream >= HostEvent::kNone &&
                    it.stream < record.streams &&
                    (it.kind == HostEvent::Kind::launch ? is_index(it.kernel, record.kernels.size())
                                                        : it.kernel == HostEvent::kNone),
                "trace.its_events"_id);
}

void validate_launch(const KeptLaunch& launch, const Record& record) {
  require_sense(is_index(launch.kernel, record.kernels.size()), "trace.its_launches"_id);
  require_valid(launch.shape);
  for (const KeptLaunch::Pointer& it : launch.pointers) {
    require_sense(
        is_index(it.buffer, launch.buffers.size()) && it.offset + sizeof(uint64_t) <= launch.parameters.size(),
        "trace.its_arguments"_id);
  }
  for (const KeptLaunch::Buffer& it : launch.buffers) {
    require_sense(!it.contents || (is_index(*it.contents, record.contents.size()) &&
                                   record.contents[*it.contents].size() == it.bytes),
                  "trace.its_buffers"_id);
    require_sense(!it.element || *it.element <= Element::f64, "trace.its_buffers"_id);
    require_sense(!it.texture || (it.texture->element <= Element::f64 && it.texture->height > 0 &&
                                  it.texture->sampling.edge <= Sampling::Edge::border),
                  "trace.its_textures"_id);
  }
}

void validate_timeline(const Record& record) {
  require_sense(record.streams > 0 && record.streams <= kMostStreams && is_span(0, record.totals.microseconds),
                "trace.its_times"_id);
  require_sense(record.stream_devices.empty() || std::ssize(record.stream_devices) == record.streams,
                "trace.its_events"_id);
  for (const HostEvent& event : record.events) validate_event(event, record);
}

void validate_measurement(const MeasuredProgram& measured, const Record& simulated) {
  validate_timeline(measured.record);
  const auto is_sound = [&](int twin) {
    return twin == HostEvent::kNone || is_index(twin, measured.record.events.size());
  };
  require_sense(measured.twins.size() == simulated.events.size() && std::ranges::all_of(measured.twins, is_sound),
                "trace.its_events"_id);
}

void validate_program(const ProgramTrace& trace) {
  const Record& record = trace.record;
  require_sound(trace.gpu);
  validate_timeline(record);
  if (trace.measured) validate_measurement(*trace.measured, record);
  validate_findings(record.findings);
  for (const KeptLaunch& launch : record.kept) validate_launch(launch, record);
  for (const runtime::KernelRecord& kernel : record.kernels) {
    require_sense(is_index(kernel.module, record.modules.size()), "trace.its_kernels"_id);
    validate_findings(kernel.findings);
  }
}

}  // namespace

bool is_program_trace(const os::Path& path) { return codec::has_format(path, codec::Format::program); }

void save_program(const os::Path& path, const ProgramTrace& trace) {
  os::write_file(path, codec::pack(codec::Writer().write(trace), codec::Format::program));
}

ProgramTrace load_program(const os::Path& path, uint64_t most_bytes) {
  const std::string bytes = os::read_file(path, std::max(most_bytes, kLargestTrace));
  return codec::open(path.string(), [&] {
    ProgramTrace trace;
    codec::Reader().read(codec::unpack(bytes, codec::Format::program, most_bytes), trace);
    validate_program(trace);
    return trace;
  });
}

}  // namespace warploom::app
