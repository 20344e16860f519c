#include "app/workspace/trace_file.h"

#include <algorithm>

#include "app/workspace/trace_codec.h"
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
  if (runs.empty()) refuse("it holds no run");
  const std::shared_ptr<const Scenario> scenario = with_edits(saved, {});
  for (Run& run : runs) {
    run.scenario = scenario;
    validate(run);
  }
  return runs;
}

}  // namespace

std::string pack_runs(const std::vector<Run>& runs) {
  codec::Writer writer;
  Json root{{"scenario", writer.write(*runs.front().scenario)}, {"runs", writer.write(runs)}};
  root["codes"] = std::move(writer.codes);
  return codec::pack(root, codec::Format::runs);
}

std::vector<Run> unpack_runs(const std::string& name, std::string_view bytes, uint64_t most_bytes) {
  return codec::open(name, [&] { return read_runs(codec::unpack(bytes, codec::Format::runs, most_bytes)); });
}

void save_runs(const host::Path& path, const std::vector<Run>& runs) { host::write_file(path, pack_runs(runs)); }

std::vector<Run> load_runs(const host::Path& path, uint64_t most_bytes) {
  return unpack_runs(path.string(), host::read_file(path, std::max(most_bytes, kLargestTrace)), most_bytes);
}

bool is_trace_file(const host::Path& path) { return lower_case(path.extension().string()) == ".wlt"; }

host::Path recording_path(const host::Path& scenario) { return host::Path(scenario).replace_extension(".wlt"); }

void add_recording(Run& run, const std::vector<Run>& recorded) {
  const auto take = [](Sides& sides, const Sides& saved) {
    if (!sides.measured && sides.fingerprint == saved.fingerprint) sides.measured = saved.measured;
  };
  for (const Run& saved : recorded) {
    take(run.main, saved.main);
    if (run.twin && saved.twin) take(*run.twin, *saved.twin);
    const Sides* saved_tiles = saved.twin ? &*saved.twin : &saved.main;
    const bool has_no_choices =
        std::ranges::all_of(run.choices, [](const TileChoice& it) { return !it.problem.empty(); });
    if (has_no_choices && !saved.choices.empty() && run.tiles() != nullptr &&
        run.tiles()->fingerprint == saved_tiles->fingerprint)
      run.choices = saved.choices;
    if (run.beneath && saved.beneath) take(*run.beneath, *saved.beneath);
  }
}

}  // namespace warploom::app
