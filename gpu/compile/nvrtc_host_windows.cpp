#include <algorithm>

#include "gpu/compile/log.h"
#include "gpu/compile/nvrtc_host.h"
#include "sim/core/text.h"
#include "sim/os/process.h"
#include "sim/ptx/module.h"
#include "sim/ptx/windows_names.h"

namespace warploom::gpu {
namespace {

// `change` is given each line, without its line feed.
template <typename Change>
std::string with_lines_changed(std::string_view text, const Change& change) {
  std::string changed;
  for (const std::string_view line : split(text, '\n')) changed += change(std::string(line)) + '\n';
  return changed;
}

void use_aliases(os::Parcel& request, const std::vector<std::string>& names) {
  const auto in_directive = [&](std::string line) {
    if (!trimmed(line).starts_with('#') || line.find("include") == std::string::npos) return line;
    for (const std::string& name : names) {
      replace_all(line, '"' + name + '"', '"' + ptx::alias_for_windows(name) + '"');
      replace_all(line, '<' + name + '>', '<' + ptx::alias_for_windows(name) + '>');
    }
    return line;
  };
  for (size_t i = 0; i < names.size(); ++i) {
    request[fmt::format("name.{}", i)] = ptx::alias_for_windows(names[i]);
    std::string& text = request[fmt::format("text.{}", i)];
    text = with_lines_changed(text, in_directive);
  }
}

std::string with_name_as_on_linux(const std::string& line) {
  const size_t open = line.find('"');
  const size_t close = line.rfind('"');
  if (!trimmed(line).starts_with(".file") || open == close) return line;
  std::string changed = line.substr(0, open + 1);
  for (const char letter : ptx::as_named_on_linux(line.substr(open + 1, close - open - 1)))
    changed +=
        uint8_t(letter) < 0x80 && letter != '\\' ? std::string{letter} : fmt::format("\\{:03o}", uint8_t(letter));
  return changed + line.substr(close);
}

}  // namespace

os::Parcel ask_nvrtc_host(os::Parcel request, const Toolkit& toolkit, const Compiler::Options& options,
                          const Progress* progress) {
  const std::vector<std::string_view> given = request.list("name");
  const std::vector<std::string> names(given.begin(), given.end());
  use_aliases(request, names);
  for (const std::string& folder : toolkit.include_folders)
    request.add("option", fmt::format("-I{}{}", ptx::kToolkitOnWindows, folder));
  const os::Path libraries = toolkit.nvrtc.parent_path();  // NVRTC looks for its own second one by name alone
  os::Process child({toolkit.nvrtc_host.string(), toolkit.nvrtc.string()},
                    {.memory_bytes = options.memory_bytes,
                     .folder = toolkit.headers.empty() ? libraries : toolkit.headers,
                     .progress = progress,
                     .library_folder = libraries,
                     .cpu_seconds = options.seconds});
  child.write(request.pack());
  os::Parcel answer = os::Parcel::read([&](size_t bytes) { return child.read(bytes); });
  answer["ptx"] = with_lines_changed(answer.text("ptx"), with_name_as_on_linux);
  replace_all(answer["log"], ptx::kToolkitOnWindows, ptx::kToolkitMount);
  for (const std::string& name : names) replace_all(answer["log"], ptx::alias_for_windows(name), name);
  return answer;
}

}  // namespace warploom::gpu
