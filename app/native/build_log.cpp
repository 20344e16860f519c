#include "app/native/build_log.h"

#include "app/native/older_cuda.h"
#include "sim/core/text.h"

namespace warploom::runtime {

// add.cu(11): warning #20091-D: a __device__ variable "total" cannot be directly read in a host function
std::vector<Finding> findings_in_the_log(const Built& built) {
  std::vector<Finding> findings = older_cuda_in(built.older_errors);
  for (Finding& note : findings) {
    const gpu::SourceFile* file = built.file_at(note.file);
    note.file = file != nullptr ? file->name : os::Path(note.file).filename().string();
  }
  for (const std::string_view line : split(built.log, '\n')) {
    const size_t read = line.find("): warning #20091-D");
    const size_t written = line.find("): warning #20092-D");
    if (read == written) continue;
    const bool writes = written < read;
    const size_t open = line.rfind('(', std::min(read, written));
    const std::vector<std::string_view> quoted = split(line, '"');
    const gpu::SourceFile* file = built.file_at(line.substr(0, open));
    if (file == nullptr || quoted.size() < 3) continue;
    findings.push_back(
        {.kind = FindingKind::device_pointer,
         .severity = Severity::warning,
         .file = file->name,
         .line = int(std::strtol(&line[open + 1], nullptr, 10)),
         .message = {writes ? "slip.writes_variable"_id : "slip.reads_variable"_id, {{"variable", quoted[1]}}}});
  }
  return findings;
}

}  // namespace warploom::runtime
