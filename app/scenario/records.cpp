#include "app/scenario/records.h"

#include <algorithm>

#include "sim/core/bytes.h"

namespace warploom::app {

int64_t repeats_of(const Argument& member, const Scope& scope) {
  constexpr int64_t kMostRepeats = 1 << 24;
  return member.repeat ? member.repeat->evaluate_within(scope, Message::as_is("repeat"), 1, kMostRepeats) : 1;
}

RecordLayout::RecordLayout(const std::vector<Argument>& fields, const Scope& scope) {
  const auto make_room = [&](uint64_t size, uint64_t aligned_to) {
    alignment = std::max(alignment, aligned_to);
    bytes = round_up(bytes, aligned_to) + size;
    return bytes - size;
  };
  for (const Argument& field : fields) {
    if (field.is_buffer() || !field.into.empty()) field.place.refuse({"job.inner_pointer"_id, {{"name", field.name}}});
    if (field.value) {
      const uint64_t repeats = repeats_of(field, scope);
      members.push_back({&field, make_room(repeats * bytes_of(field.element), bytes_of(field.element)), repeats});
      continue;
    }
    const RecordLayout inner(field.fields, scope);
    const uint64_t start = make_room(inner.bytes, inner.alignment);
    for (const Member& it : inner.members) members.push_back({it.argument, start + it.offset, it.repeats});
  }
  bytes = round_up(bytes, alignment);
}

std::function<void(std::span<std::byte>)> filler_of(const RecordLayout& layout, const Scope& scope) {
  struct Part {
    Expression value;
    Element element;
    uint64_t offset;
    uint64_t bytes;
  };
  std::vector<Part> parts;
  for (const RecordLayout::Member& it : layout.members) {
    const Element element = it.argument->element;
    parts.push_back({*it.argument->value, element, it.offset, it.repeats * bytes_of(element)});
  }
  return [parts, scope, stride = layout.bytes](std::span<std::byte> bytes) {
    const uint64_t records = bytes.size() / stride;
    for (const Part& part : parts) {
      std::vector<std::byte> column(records * part.bytes);
      part.value.fill(scope, part.element, column);
      for (uint64_t i = 0; i < records; ++i)
        std::copy_n(&column[i * part.bytes], part.bytes, &bytes[i * stride + part.offset]);
    }
  };
}

}  // namespace warploom::app
