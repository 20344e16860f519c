#include "app/cuda/checks/pitches.h"

#include "app/cuda/runtime.h"
#include "sim/ptx/roles.h"

namespace warploom::runtime {
namespace {

constexpr uint64_t kBytesOfAWarp = 128;

}  // namespace

bool Pitches::Pitched::is_flat(const RowUse& use) const {
  if (use.widest <= row_bytes || use.bytes.end > flat_bytes) return false;
  const uint64_t last_column = (use.bytes.end - 1) % pitch + 1;
  // Narrow rows may all fit into the first one's padding. Whole warps that lack a guard reach that too.
  const bool fills_the_first_padding =
      use.bytes.end < pitch && use.bytes.end >= 2 * row_bytes && use.bytes.end % kBytesOfAWarp != 0;
  const bool stops_within_a_row = last_column < use.widest && last_column != row_bytes;
  return use.bytes.end == flat_bytes || stops_within_a_row || fills_the_first_padding;
}

bool Pitches::Pitched::is_flat(const End& end) const {
  const Extent bytes = end.extent();
  const uint64_t column = bytes.first % pitch;
  if (column + end.span() <= row_bytes) return false;
  if (end.row_count() > 1) return end.rows.pitch % pitch != 0 && bytes.end <= flat_bytes;
  const bool takes_whole_rows = column == 0 && (end.span() % pitch == 0 || end.span() % pitch == row_bytes);
  return bytes.end <= flat_bytes && (!takes_whole_rows || end.span() == flat_bytes);
}

Message Pitches::Pitched::describe(MessageId id, const Buffer& buffer) const {
  return {id, {{"buffer", buffer.name}, {"pitch", pitch}, {"width", row_bytes}}};
}

void Pitches::add(const Buffer& buffer, uint64_t pitch, uint64_t row_bytes) {
  if (pitch > row_bytes && buffer.bytes > pitch)
    buffers_[buffer.address] = {pitch, row_bytes, buffer.bytes / pitch * row_bytes};
}

void Pitches::watch(const Device& device, Journal& journal) const {
  for (const auto& [address, it] : buffers_) journal.pitches[device.near(address)->index] = it.pitch;
}

void Pitches::follow_launch(Runtime& runtime, const Kernel& kernel, const Journal& journal, Trace& trace) {
  for (const auto& [place, use] : journal.row_uses) {
    const Allocation& allocation = runtime.device.allocations()[place.first];
    const ptx::Instruction& instruction = kernel.instruction(place.second);
    const std::optional<ptx::MemoryUse> memory = ptx::memory_use_of(instruction);
    const bool writes = memory && memory->kind != ptx::MemoryUse::Kind::load;
    buffers_.at(allocation.address)
        .lines[{kernel.module->file_of(place.second), instruction.source.line, writes}]
        .add(use);
  }
  std::erase_if(trace.findings, [&](const Finding& finding) {
    return finding.kind == FindingKind::uninitialized && std::ranges::any_of(buffers_, [&](const auto& entry) {
             const auto line = entry.second.lines.find({finding.file, finding.line, false});
             return line != entry.second.lines.end() && entry.second.is_flat(line->second) &&
                    finding.buffer == runtime.device.near(entry.first)->region.name;
           });
  });
}

bool Pitches::follow_end(Runtime& runtime, const End& end) {
  const auto found = end.is_pageable() ? buffers_.end() : buffers_.find(end.buffer->address);
  if (found == buffers_.end()) return false;
  Pitched& it = found->second;
  it.is_used_by_rows |= end.row_count() > 1 && end.rows.pitch == it.pitch;
  if (!it.is_flat(end)) return false;
  const Site site = runtime.site();
  it.flat_calls.add(FindingKind::pitch_ignored, Severity::error, site.file, site.line, [&](Finding& finding) {
    const MessageId id = end.row_count() > 1 ? "slip.wrong_pitch"_id : "slip.flat_call"_id;
    finding.message = it.describe(id, *end.buffer).with({"call", runtime.call()}).with({"given", end.rows.pitch});
  });
  return true;
}

bool Pitches::follow_copy(Runtime& runtime, const End& to, const End& from) {
  follow_end(runtime, to);
  return follow_end(runtime, from);
}

void Pitches::conclude(Runtime& runtime, const Buffer& buffer) {
  auto entry = buffers_.extract(buffer.address);
  if (!entry) return;
  Pitched& it = entry.mapped();
  std::vector<Finding> findings = it.flat_calls.list();
  for (const auto& [line, use] : it.lines) {
    it.is_used_by_rows |= use.widest <= it.row_bytes && use.bytes.end > it.pitch;
    const bool is_named = !findings.empty() && findings.back().line == line.number && findings.back().file == line.file;
    if (it.is_flat(use) && !is_named)
      findings.push_back({FindingKind::pitch_ignored, Severity::error, line.file, line.number,
                          it.describe("slip.flat_kernel"_id, buffer)});
  }
  for (Finding& finding : findings) {
    finding.buffer = buffer.name;
    if (!it.is_used_by_rows) finding.severity = Severity::warning;
    runtime.report(finding);
  }
}

}  // namespace warploom::runtime
