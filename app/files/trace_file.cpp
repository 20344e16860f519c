#include "app/files/trace_file.h"

#include <algorithm>

#include "app/files/scenario_file.h"
#include "app/files/trace_codec.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

using codec::Json;

std::vector<Run> read_runs(const Json& root) {
  codec::Reader reader;
  for (const Json& saved : root.at("codes")) {
    auto code = std::make_shared<Code>();
    reader.read(saved, *code);
    code->read();
    reader.codes.push_back(std::move(code));
  }
  Scenario saved;
  std::vector<Run> runs;
  reader.read(root.at("scenario"), saved);
  reader.read(root.at("runs"), runs);
  if (runs.empty()) refuse("trace.no_run"_id);
  const std::shared_ptr<const Scenario> scenario = with_edits(saved, {});
  for (Run& run : runs) {
    run.scenario = scenario;
    validate(run);
  }
  return runs;
}

}  // namespace

std::string pack_runs(const std::vector<Run>& runs, Packing packing) {
  codec::Writer writer;
  Json root{{"scenario", writer.write(*runs.front().scenario)}, {"runs", writer.write(runs)}};
  root["codes"] = std::move(writer.codes);
  return codec::pack(root, codec::Format::runs, packing);
}

std::vector<Run> unpack_runs(const std::string& name, std::string_view bytes, uint64_t most_bytes) {
  return codec::open(name, [&] { return read_runs(codec::unpack(bytes, codec::Format::runs, most_bytes)); });
}

void save_runs(const os::Path& path, const std::vector<Run>& runs) { os::write_file(path, pack_runs(runs)); }

std::vector<Run> load_runs(const os::Path& path, uint64_t most_bytes) {
  return unpack_runs(path.string(), os::read_file(path, std::max(most_bytes, kLargestTrace)), most_bytes);
}

bool is_trace_file(const os::Path& path) { return lower_case(path.extension().string()) == ".wlt"; }

os::Path recording_path(const os::Path& scenario) { return os::Path(scenario).replace_extension(".wlt"); }

}  // namespace warploom::app
