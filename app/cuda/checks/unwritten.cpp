#include "app/cuda/checks/unwritten.h"

#include <algorithm>

namespace warploom::runtime {
namespace {

Message last_place_in(const Buffer& buffer, const Extent& bytes) {
  return buffer.place_of(buffer.address + bytes.end - std::max(buffer.element_bytes, 1));
}

void carry_gaps(ByteSet& to, uint64_t to_first, const ByteSet& from, uint64_t first, uint64_t count) {
  const uint64_t end = first + count;
  for (uint64_t at = first; const std::optional<uint64_t> gap = from.first_missing(at, end - at);) {
    at = from.first_present(*gap, end - *gap).value_or(end);
    to.remove(to_first + (*gap - first), at - *gap);
  }
}

// Only numbers count, and only whole ones, since a struct's padding and a vector's last part are often left out.
std::optional<uint64_t> first_unwritten_element(const End& from) {
  const ByteSet* written = from.buffer->written_bytes();
  const auto size = uint64_t(from.buffer->element_bytes);
  for (uint64_t row = 0; written != nullptr && size > 0 && row < from.row_count(); ++row) {
    const uint64_t end = from.offset_of_row(row) + from.size.width;
    for (uint64_t at = from.offset_of_row(row); at < end; at += size) {
      at = round_up(written->first_missing(at, end - at).value_or(end), size);
      if (at + size <= end && !written->first_present(at, size)) return at;
    }
  }
  return std::nullopt;
}

// A buffer that is full needs no more following. The search goes on from where it last stopped, so that many small
// copies cost no more than one large one.
void settle_written_bytes(Buffer& buffer) {
  const ByteSet* written = buffer.written_bytes();
  if (written == nullptr) return;
  std::optional<uint64_t> gap = written->first_missing(buffer.written_up_to, buffer.bytes - buffer.written_up_to);
  if (!gap) gap = written->first_missing(0, buffer.written_up_to);
  buffer.written_up_to = gap.value_or(0);
  if (!gap) buffer.written->reset();
}

}  // namespace

void follow_written_bytes(const End& to, const End* from) {
  Buffer& buffer = *to.buffer;
  const ByteSet* source = from != nullptr && from->buffer != nullptr ? from->buffer->written_bytes() : nullptr;
  if (source == nullptr || source->first_present(from->extent().first, from->span())) buffer.filled.add(to.extent());
  if (buffer.written == nullptr) return;
  if (source != nullptr && !source->first_missing(from->extent().first, from->span())) source = nullptr;
  std::optional<ByteSet>& written = *buffer.written;
  if (source == nullptr && (!written || to.bytes() == buffer.bytes)) return written.reset();
  if (!written) written.emplace(buffer.bytes).add(0, buffer.bytes);
  for (uint64_t row = 0; row < to.row_count(); ++row) {
    written->add(to.offset_of_row(row), to.size.width);
    if (source != nullptr)
      carry_gaps(*written, to.offset_of_row(row), *source, from->offset_of_row(row), to.size.width);
  }
  settle_written_bytes(buffer);
}

void check_written_output(Runtime& runtime, const End& from) {
  const Buffer& buffer = *from.buffer;
  if (runtime.fault || !runtime.unchecked_launches.list().empty()) return;
  const auto report = [&](const Message& message) {
    runtime.report(FindingKind::unwritten_output, Severity::warning, message);
  };
  if (buffer.filled.empty()) {
    report({"slip.copies_unwritten"_id, {{"buffer", buffer.name}}});
  } else if (!buffer.filled.covers(from.extent())) {
    report({"slip.copies_past_written"_id,
            {{"end", last_place_in(buffer, from.extent())},
             {"first", buffer.place_of(buffer.address + buffer.filled.first)},
             {"last", last_place_in(buffer, buffer.filled)}}});
  } else if (const std::optional<uint64_t> gap = first_unwritten_element(from)) {
    report({"slip.copies_gap"_id, {{"place", buffer.place_of(buffer.address + *gap)}}});
  }
}

void check_written_input(Runtime& runtime, const Ran& ran, const Trace& trace, const Buffer& buffer, const Use& use) {
  if (buffer.written == nullptr) return;
  for (const Finding& it : trace.findings) {
    if (it.kind != FindingKind::uninitialized || it.buffer != buffer.region->name || !it.index) continue;
    // Several buffers may have one name.
    const auto first = uint64_t(*it.index * buffer.region->element_bytes);
    if (first >= use.read.end || first + buffer.region->element_bytes <= use.read.first) continue;
    const bool is_untouched = buffer.filled.empty() && (use.stored.empty() || use.stored.covers(use.read));
    Finding finding = runtime.finding(FindingKind::unwritten_input, Severity::warning,
                                      {is_untouched ? "slip.reads_unwritten"_id : "slip.reads_past_written"_id,
                                       {{"kernel", ran.function.name()},
                                        {"buffer", buffer.name},
                                        {"last", last_place_in(buffer, use.read)},
                                        {"first", buffer.place_of(buffer.address + first)}}});
    finding.buffer = buffer.name;
    return runtime.report(finding);
  }
}

}  // namespace warploom::runtime
