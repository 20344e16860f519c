#include "app/native/sites.h"

#include "sim/core/text.h"

namespace warploom::runtime {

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

uint64_t Sites::users_frame(const Frames& frames) {
  for (const uint64_t address : frames) {
    const auto [entry, is_new] = known_.try_emplace(address);
    if (is_new && addr2line_) entry->second = look_up(address);
    if (!entry->second.file.empty()) return address;
  }
  return 0;
}

}  // namespace warploom::runtime
