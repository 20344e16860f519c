#include "app/program/program_report.h"

#include <nlohmann/json.hpp>

#include "sim/core/text.h"

namespace warploom::app {
namespace {

using Json = nlohmann::ordered_json;
using runtime::HostEvent;
using runtime::KernelRecord;

constexpr int kFormat = 1;
constexpr size_t kWorstOfAKernel = 3;

std::string duration(double microseconds) {
  return microseconds < 1e3   ? fmt::format("{:.3g} µs", microseconds)
         : microseconds < 1e6 ? fmt::format("{:.3g} ms", microseconds / 1e3)
                              : fmt::format("{:.3g} s", microseconds / 1e6);
}

// All errors are shown, and as many of the rest as make up `most`.
std::string describe(const std::vector<Finding>& findings, size_t most) {
  std::string text;
  size_t shown = 0;
  for (const Finding& it : findings) {
    if (it.severity != Severity::error && shown >= most) break;
    ++shown;
    text += fmt::format("  {}{}: {}{}\n", it.file.empty() ? "" : fmt::format("{}:{}: ", it.file, it.line),
                        name_of(it.severity), name_of(it.kind),
                        it.count > 1 ? fmt::format(" ({} times)", with_commas(it.count)) : "");
    text += "    " + it.message.english() + "\n";
  }
  return text +
         (shown < findings.size() ? fmt::format("  and {} more, which --report lists\n", findings.size() - shown) : "");
}

std::string describe(const KernelRecord& kernel) {
  std::string text = fmt::format("\n{}: {}, ", runtime::short_name(kernel.name), counted(kernel.launches, "launch"));
  text += kernel.timed_launches == 0
              ? "not timed"
              : fmt::format("{}, {}", counted(kernel.cycles, "cycle"), duration(kernel.microseconds));
  if (kernel.timed_launches > 0 && kernel.timed_launches < kernel.launches) {
    text += fmt::format(
        " ({} timed{})", with_commas(kernel.timed_launches),
        kernel.estimated_launches > 0 ? fmt::format(", {} estimated", with_commas(kernel.estimated_launches)) : "");
  }
  return text + "\n" + describe(kernel.findings, kWorstOfAKernel);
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

Json to_json(const HostEvent& event, const ProgramTrace& trace) {
  constexpr std::array kKinds{"allocate", "free", "copy",        "fill",     "launch",
                              "wait",     "mark", "stream_wait", "callback", "failure"};
  constexpr std::array kDirections{"none", "to_device", "to_host", "on_device", "on_host"};
  Json json{{"kind", kKinds[int(event.kind)]},
            {"call", event.call},
            {"label",
             event.kind == HostEvent::Kind::launch ? trace.record.kernels[event.kernel].name : event.label.english()},
            {"file", event.file},
            {"line", event.line},
            {"host", {event.host_start, event.host_end}}};
  if (event.stream != HostEvent::kNone)
    json.update({{"stream", event.stream}, {"device", {event.device_start, event.device_end}}});
  if (event.bytes > 0) json["bytes"] = event.bytes;
  if (event.kind == HostEvent::Kind::copy) json["direction"] = kDirections[int(event.direction)];
  if (event.kind != HostEvent::Kind::launch) return json;
  const auto& [grid, block, shared_bytes] = event.shape;
  const runtime::KeptLaunch* kept = trace.kept(event.launch);
  json.update({{"launch", event.launch},
               {"grid", {grid.x, grid.y, grid.z}},
               {"block", {block.x, block.y, block.z}},
               {"shared_bytes", shared_bytes},
               {"cycles", event.cycles ? Json(*event.cycles) : Json()},
               {"is_estimated", event.is_estimated},
               {"is_kept", kept != nullptr && kept->problem.empty()}});
  return json;
}

}  // namespace

std::string summary_of(const ProgramTrace& trace) {
  const runtime::Record& record = trace.record;
  const runtime::ProgramTotals& totals = record.totals;
  std::string text = fmt::format("{} on the simulated {}: {} in {}\n", trace.name, trace.gpu.name,
                                 counted(totals.launches, "launch"), duration(totals.microseconds));
  if (totals.bytes_to_device > 0)
    text += fmt::format("  to the device  {} in {}\n", counted(totals.bytes_to_device, "byte"),
                        duration(totals.to_device_microseconds));
  if (totals.bytes_to_host > 0)
    text += fmt::format("  to the host    {} in {}\n", counted(totals.bytes_to_host, "byte"),
                        duration(totals.to_host_microseconds));
  for (const KernelRecord& kernel : record.kernels) text += describe(kernel);
  if (!record.findings.empty()) text += "\nOn the host\n" + describe(record.findings, record.findings.size());
  if (!record.stopped.empty()) return text + "\nThe program was stopped: " + record.stopped.english() + ".\n";
  if (record.exit_status != 0) text += fmt::format("\nThe program's exit status is {}.\n", record.exit_status);
  return text;
}

std::string to_json(const ProgramTrace& trace) {
  const runtime::Record& record = trace.record;
  Json json{{"format", kFormat},
            {"program", trace.name},
            {"device", trace.gpu.name},
            {"compiler", trace.compiler},
            {"exit_status", record.exit_status},
            {"stopped", record.stopped.empty() ? Json() : Json(record.stopped.english())}};
  for (const auto& [name, figure] : figures_of(trace))
    json["figures"][name] = figure.is_real ? Json(figure.real) : Json(figure.integer);
  json["kernels"] = Json::array();
  for (const KernelRecord& it : record.kernels) {
    json["kernels"].push_back({{"name", it.name},
                               {"launches", it.launches},
                               {"timed_launches", it.timed_launches},
                               {"estimated_launches", it.estimated_launches},
                               {"cycles", it.timed_launches > 0 ? Json(it.cycles) : Json()},
                               {"microseconds", it.timed_launches > 0 ? Json(it.microseconds) : Json()},
                               {"warp_instructions", it.warp_instructions},
                               {"registers_per_thread", it.machine.registers},
                               {"findings", to_json(it.findings)}});
  }
  json["findings"] = to_json(trace.findings());
  json["events"] = Json::array();
  for (const HostEvent& event : record.events) json["events"].push_back(to_json(event, trace));
  json["events_left_out"] = record.events_left_out;
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace warploom::app
