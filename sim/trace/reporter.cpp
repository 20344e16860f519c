#include "sim/trace/reporter.h"

namespace warploom {

void name_element(Finding& finding, const Region& region, int64_t offset) {
  finding.buffer = region.name;
  finding.index = region.index_of(offset);
}

MessageId verb_for(ptx::MemoryUse::Kind kind) {
  return std::array{"kernel.reads"_id, "kernel.writes"_id, "kernel.updates"_id}[size_t(kind)];
}

Message Reporter::thread_name(const Culprit& culprit) const {
  return {"kernel.thread"_id,
          {{"thread", shape_.block.name_of(culprit.thread)}, {"block", shape_.grid.name_of(culprit.block)}}};
}

Message Reporter::line_name(int instruction, int seen_from) const {
  const ptx::SourceLine& source = kernel_.instruction(instruction).source;
  if (source.file == kernel_.instruction(seen_from).source.file) return {"text.line"_id, {{"line", source.line}}};
  return {"text.line_of_file"_id, {{"file", kernel_.module->file_of(instruction)}, {"line", source.line}}};
}

}  // namespace warploom
