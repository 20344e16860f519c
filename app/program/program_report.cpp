#include "app/program/program_report.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/run/sentences.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

using Json = nlohmann::ordered_json;
using runtime::HostEvent;
using runtime::KernelRecord;

constexpr int kFormat = 1;
constexpr size_t kWorstOfAKernel = 3;
constexpr size_t kMostDifferentLines = 8;

std::string duration(double microseconds) {
  return microseconds < 1e3   ? fmt::format("{:.3g} µs", microseconds)
         : microseconds < 1e6 ? fmt::format("{:.3g} ms", microseconds / 1e3)
                              : fmt::format("{:.3g} s", microseconds / 1e6);
}

Message as_lines(std::initializer_list<Message> lines) { return joined("text.lines"_id, lines); }

// All errors are shown, and as many of the rest as make up `most`.
Message describe(const std::vector<Finding>& findings, size_t most) {
  std::vector<Message> shown;
  for (const Finding& it : findings) {
    if (it.severity != Severity::error && shown.size() >= most) break;
    Message heading = describe_kind(it);
    if (!it.file.empty()) heading = {"text.at_line"_id, {{"file", it.file}, {"line", it.line}, {"problem", heading}}};
    shown.push_back({"summary.finding"_id, {{"heading", heading}, {"message", it.message}}});
  }
  if (const size_t more = findings.size() - shown.size(); more > 0)
    shown.push_back({"summary.more"_id, {{"count", more}}});
  return joined("text.lines"_id, shown);
}

Message time_of(const KernelRecord& kernel) {
  if (kernel.is_of_tiles && kernel.cycles > 0)
    return {kernel.timed_launches > 0 ? "summary.tile_threads_time"_id : "summary.tile_time"_id,
            {{"time", duration(kernel.microseconds)}}};
  if (kernel.timed_launches == 0) return "summary.not_timed"_id;
  Message time("summary.time"_id, {{"cycles", kernel.cycles}, {"time", duration(kernel.microseconds)}});
  if (kernel.timed_launches >= kernel.launches) return time;
  if (kernel.estimated_launches == 0)
    return {"summary.some_timed"_id, {{"time", time}, {"timed", kernel.timed_launches}}};
  return {"summary.some_estimated"_id,
          {{"time", time}, {"timed", kernel.timed_launches}, {"estimated", kernel.estimated_launches}}};
}

Message describe(const KernelRecord& kernel) {
  return as_lines(
      {{"summary.kernel"_id,
        {{"kernel", runtime::short_name(kernel.name)}, {"launches", kernel.launches}, {"time", time_of(kernel)}}},
       describe(kernel.findings, kWorstOfAKernel)});
}

Message describe_totals(const ProgramTrace& trace) {
  const runtime::ProgramTotals& totals = trace.record.totals;
  const auto copies = [](MessageId way, uint64_t bytes, double microseconds) {
    return bytes == 0 ? Message() : Message(way, {{"bytes", bytes}, {"time", duration(microseconds)}});
  };
  const auto counted = [](MessageId what, uint64_t count, double microseconds = 0) {
    return count == 0 ? Message() : Message(what, {{"count", count}, {"time", duration(microseconds)}});
  };
  return as_lines(
      {{"summary.program"_id,
        {{"file", trace.name},
         {"gpu", trace.gpu.name},
         {"launches", totals.launches},
         {"time", duration(totals.microseconds)}}},
       copies("summary.to_device"_id, totals.bytes_to_device, totals.to_device_microseconds),
       copies("summary.to_host"_id, totals.bytes_to_host, totals.to_host_microseconds),
       copies("summary.between_devices"_id, totals.bytes_between_devices, totals.between_devices_microseconds),
       counted("summary.libraries"_id, totals.library_calls, totals.library_microseconds),
       counted("summary.graphs"_id, totals.graph_launches),
       counted("summary.nested"_id, totals.nested_launches),
       counted("summary.own_code"_id, uint64_t(totals.host_microseconds > 0), totals.host_microseconds)});
}

// Lines are compared by their numbers, which suits programs that differ only in the times that they print.
Message describe_output(const runtime::Record& simulated, const runtime::Record& measured) {
  const std::string ours = simulated.output + simulated.errors;
  const std::string theirs = measured.output + measured.errors;
  if (ours == theirs) return ours.empty() ? Message() : "summary.same_output"_id;
  std::vector<std::string_view> left = split(ours, '\n');
  std::vector<std::string_view> right = split(theirs, '\n');
  left.resize(std::max(left.size(), right.size()));
  right.resize(left.size());
  std::vector<Message> pairs;
  size_t count = 0;
  for (size_t i = 0; i < left.size(); ++i) {
    if (left[i] != right[i] && count++ < kMostDifferentLines)
      pairs.push_back({"summary.two_lines"_id, {{"simulated", left[i]}, {"measured", right[i]}}});
  }
  return as_lines({{"summary.other_output"_id, {{"count", count}}}, joined("text.lines"_id, pairs)});
}

Message describe(const MeasuredProgram& measured, const runtime::Record& simulated) {
  const runtime::Record& record = measured.record;
  std::vector<Message> lines{{"summary.measured"_id,
                              {{"gpu", measured.device},
                               {"launches", record.totals.launches},
                               {"time", duration(record.totals.microseconds)},
                               {"start", duration(measured.start_microseconds)}}}};
  const auto add = [&](const Message& what, double there, double here) {
    if (there > 0)
      lines.push_back({here > 0 ? "summary.both_times"_id : "summary.one_time"_id,
                       {{"what", what}, {"measured", duration(there)}, {"simulated", duration(here)}}});
  };
  add("summary.copies_in"_id, record.totals.to_device_microseconds, simulated.totals.to_device_microseconds);
  add("summary.copies_out"_id, record.totals.to_host_microseconds, simulated.totals.to_host_microseconds);
  for (const KernelRecord& kernel : record.kernels) {
    const auto twin = std::ranges::find(simulated.kernels, kernel.name, &KernelRecord::name);
    add(Message::as_is(runtime::short_name(kernel.name)), kernel.microseconds,
        twin == simulated.kernels.end() ? 0 : twin->microseconds);
  }
  lines.push_back(describe_output(simulated, record));
  lines.push_back(record.stopped);
  if (record.exit_status != simulated.exit_status)
    lines.push_back({"summary.other_status"_id, {{"status", record.exit_status}}});
  return joined("text.lines"_id, lines);
}

Json to_json(const Settings& figures) {
  Json json = Json::object();
  for (const auto& [name, figure] : figures) json[name] = figure.is_real ? Json(figure.real) : Json(figure.integer);
  return json;
}

Json to_json(const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (const Finding& it : findings) {
    list.push_back({{"kind", name_of(it.kind)},
                    {"severity", name_of(it.severity)},
                    {"file", it.file},
                    {"line", it.line},
                    {"message", it.message.english()},
                    {"count", it.count}});
  }
  return list;
}

Json to_json(const HostEvent& event, const runtime::Record& record) {
  constexpr std::array kKinds{"allocate", "free",        "copy",     "fill",    "launch",  "wait",
                              "mark",     "stream_wait", "callback", "failure", "library", "graph"};
  constexpr std::array kDirections{"none", "to_device", "to_host", "on_device", "on_host", "between_devices"};
  constexpr std::array kOrigins{"host", "graph", "kernel"};
  Json json{
      {"kind", kKinds[int(event.kind)]},
      {"call", event.call},
      {"label", event.kind == HostEvent::Kind::launch ? record.kernels[event.kernel].name : event.label.english()},
      {"file", event.file},
      {"line", event.line},
      {"host", {event.host_start, event.host_end}}};
  if (event.stream != HostEvent::kNone)
    json.update({{"stream", event.stream}, {"device", {event.device_start, event.device_end}}});
  if (const std::vector<int>& devices = record.stream_devices; event.stream != HostEvent::kNone && !devices.empty())
    json["device_number"] = devices[event.stream];
  if (event.origin != HostEvent::Origin::host) json["origin"] = kOrigins[int(event.origin)];
  if (event.parent != 0) json["parent"] = event.parent;
  if (event.kind == HostEvent::Kind::library) json["is_estimated"] = event.is_estimated;
  if (event.bytes > 0) json["bytes"] = event.bytes;
  if (event.kind == HostEvent::Kind::copy) json["direction"] = kDirections[int(event.direction)];
  if (event.kind != HostEvent::Kind::launch) return json;
  const auto& [grid, block, shared_bytes, cluster] = event.shape;
  json.update({{"launch", event.launch},
               {"grid", {grid.x, grid.y, grid.z}},
               {"block", {block.x, block.y, block.z}},
               {"shared_bytes", shared_bytes}});
  if (cluster.volume() > 1) json["cluster"] = {cluster.x, cluster.y, cluster.z};
  return json;
}

Json simulated_event(const HostEvent& event, const ProgramTrace& trace) {
  Json json = to_json(event, trace.record);
  if (event.kind != HostEvent::Kind::launch) return json;
  const runtime::KeptLaunch* kept = trace.kept(event.launch);
  json.update({{"cycles", event.cycles ? Json(*event.cycles) : Json()},
               {"is_estimated", event.is_estimated},
               {"is_kept", kept != nullptr && kept->problem.empty()}});
  return json;
}

Json to_json(const MeasuredProgram& measured, const runtime::Record& simulated) {
  const runtime::Record& record = measured.record;
  Json json{{"device", measured.device},
            {"exit_status", record.exit_status},
            {"output", record.output},
            {"errors", record.errors},
            {"same_output", record.output == simulated.output && record.errors == simulated.errors},
            {"figures", to_json(figures_of(measured))},
            {"kernels", Json::array()},
            {"events", Json::array()},
            {"events_left_out", record.events_left_out}};
  for (const KernelRecord& it : record.kernels)
    json["kernels"].push_back({{"name", it.name}, {"launches", it.launches}, {"microseconds", it.microseconds}});
  for (const HostEvent& event : record.events) json["events"].push_back(to_json(event, record));
  for (size_t i = 0; i < measured.twins.size(); ++i) {
    if (measured.twins[i] != HostEvent::kNone) json["events"][measured.twins[i]]["simulated_event"] = i;
  }
  return json;
}

}  // namespace

Message summary_of(const ProgramTrace& trace) {
  const runtime::Record& record = trace.record;
  std::vector<Message> paragraphs{describe_totals(trace)};
  for (const KernelRecord& kernel : record.kernels) paragraphs.push_back(describe(kernel));
  if (!record.findings.empty())
    paragraphs.push_back(as_lines({"summary.host"_id, describe(record.findings, record.findings.size())}));
  if (!record.stopped.empty()) {
    paragraphs.push_back({"summary.stopped"_id, {{"why", record.stopped}}});
  } else if (record.exit_status != 0) {
    paragraphs.push_back({"summary.exit_status"_id, {{"status", record.exit_status}}});
  }
  if (trace.measured) paragraphs.push_back(describe(*trace.measured, record));
  return joined("summary.paragraphs"_id, paragraphs);
}

std::string to_json(const ProgramTrace& trace) {
  const runtime::Record& record = trace.record;
  Json json{{"format", kFormat},
            {"program", trace.name},
            {"device", trace.gpu.name},
            {"compiler", trace.compiler},
            {"exit_status", record.exit_status},
            {"stopped", record.stopped.empty() ? Json() : Json(record.stopped.english())}};
  json["figures"] = to_json(figures_of(record));
  json["kernels"] = Json::array();
  for (const KernelRecord& it : record.kernels) {
    const bool has_a_time = it.timed_launches + it.estimated_launches > 0;
    json["kernels"].push_back({{"name", it.name},
                               {"launches", it.launches},
                               {"timed_launches", it.timed_launches},
                               {"estimated_launches", it.estimated_launches},
                               {"cycles", has_a_time ? Json(it.cycles) : Json()},
                               {"microseconds", has_a_time ? Json(it.microseconds) : Json()},
                               {"warp_instructions", it.warp_instructions},
                               {"registers_per_thread", it.machine.registers},
                               {"findings", to_json(it.findings)}});
  }
  json["findings"] = to_json(trace.findings());
  json["events"] = Json::array();
  for (const HostEvent& event : record.events) json["events"].push_back(simulated_event(event, trace));
  json["events_left_out"] = record.events_left_out;
  if (trace.measured) json["measured"] = to_json(*trace.measured, record);
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace warploom::app
