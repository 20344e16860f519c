#include "app/files/scenario_file.h"

#include "app/guess/guess.h"
#include "app/text/text_file.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {

bool is_bare_source(const os::Path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".cu" || extension == ".cuh" || extension == ".ptx";
}

std::shared_ptr<const Scenario> load_scenario(const os::Path& path, const std::map<std::string, std::string>& edits,
                                              uint64_t most_file_bytes, const std::string& launch) {
  const std::string name = path.filename().string();
  const FileReader read = files_beside(path, edits, most_file_bytes);
  const std::string text = decode_text(read(name));
  const std::shared_ptr<Scenario> scenario = parse_scenario(name,
                                                            !is_bare_source(path) ? text
                                                            : launch.empty() ? guess_for_file(name, read, "").to_toml()
                                                                             : launch,
                                                            read);
  scenario->path = path;
  return scenario;
}

std::shared_ptr<const Scenario> with_edits(const Scenario& scenario, const std::map<std::string, std::string>& edits) {
  if (!scenario.path.empty()) return load_scenario(scenario.path, edits);
  return parse_scenario(scenario.name, scenario.text, [&](const std::string& file) {
    if (!edits.contains(file) && !scenario.files.contains(file)) refuse("trace.lacks_file"_id, {{"file", file}});
    return (edits.contains(file) ? edits : scenario.files).at(file);
  });
}

}  // namespace warploom::app
