#include "sim/trace/reporter.h"

#include <fmt/format.h>

#include <cctype>

namespace warploom {

int64_t element_index(const Region& region, int64_t offset) {
  return (offset < 0 ? offset - region.element_bytes + 1 : offset) / region.element_bytes;
}

std::string element_name(const Region& region, int64_t offset) {
  if (offset % region.element_bytes != 0 || region.space == ptx::Space::local) {
    return fmt::format("byte {} of {}", offset, region.name);
  }
  return fmt::format("{}[{}]", region.name, element_index(region, offset));
}

void name_element(Finding& finding, const Region& region, int64_t offset) {
  finding.buffer = region.name;
  finding.index = element_index(region, offset);
}

std::string capitalised(std::string sentence) {
  if (!sentence.empty()) sentence[0] = char(std::toupper(static_cast<unsigned char>(sentence[0])));
  return sentence;
}

std::string Reporter::thread_name(const Culprit& culprit) const {
  return fmt::format("thread {} of block {}", shape_.block.name_of(culprit.thread), shape_.grid.name_of(culprit.block));
}

std::string Reporter::line_name(int instruction, int seen_from) const {
  const ptx::SourceLine& source = kernel_.instruction(instruction).source;
  if (source.file != kernel_.instruction(seen_from).source.file) return kernel_.module->place(instruction);
  return fmt::format("line {}", source.line);
}

}  // namespace warploom
