#include "app/native/sites.h"

#include <algorithm>

#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::runtime {

std::string buffer_name_at(const Site& site) {
  const auto& [file, line, text] = site;
  const size_t call = std::min({text.find("cudaMalloc"), text.find("cudaHost"), text.size()});
  const size_t first = text.find_first_not_of("&( ", text.find('&', call));
  if (first < text.find(',', call)) {
    std::string_view name = trimmed(text.substr(first, text.find_first_of(",)", first) - first));
    // The last part of `this->grid.cells[i]` says most.
    name = name.substr(0, name.find('['));
    name.remove_prefix(name.find_last_of(".>") + 1);
    if (!name.empty() && std::ranges::all_of(name, is_name_letter)) return std::string(name);
  }
  return file.empty() ? "memory" : fmt::format("memory_from_line_{}", line);
}

Sites::Sites(const Built& built, const os::Path& executable) : built_(built) {
  if (!built.addr2line.empty())
    addr2line_.emplace(std::vector<std::string>{built.addr2line, "--addresses", "--inlines", "-e", executable},
                       os::Process::Options());
}

std::string Sites::next_line() {
  std::string line;
  while (!line.ends_with('\n')) line += addr2line_->read(1);
  return line;
}

// An address gets a line for each function that was inlined there. Asking about 0 too shows where those end.
Site Sites::look_up(uint64_t address) try {
  addr2line_->allow(std::chrono::seconds(20));
  addr2line_->write(fmt::format("{:#x}\n0\n", address - 1));
  next_line();
  Site site;
  for (std::string line = next_line(); !line.starts_with("0x"); line = next_line()) {
    const size_t colon = line.rfind(':');
    const gpu::SourceFile* file = built_.file_at(line.substr(0, colon));
    if (file == nullptr || !site.file.empty()) continue;
    const std::vector<std::string_view> lines = split(file->text, '\n');
    const auto number = size_t(std::strtoul(&line[colon + 1], nullptr, 10));
    if (number - 1 < lines.size()) site = {file->name, int(number), lines[number - 1]};
  }
  next_line();
  return site;
} catch (const os::ProcessFailed&) {
  addr2line_.reset();
  return {};
}

const Site& Sites::of(const Frames& frames) {
  for (const uint64_t address : frames) {
    const auto [entry, is_new] = known_.try_emplace(address);
    if (is_new && addr2line_) entry->second = look_up(address);
    if (!entry->second.file.empty()) return entry->second;
  }
  return known_[0];
}

}  // namespace warploom::runtime
