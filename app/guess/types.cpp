#include "app/guess/types.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "sim/core/geometry.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

using Described = Signature::Parameter;

constexpr int kDeepestType = 8;
constexpr size_t kMostMembers = 256;
constexpr int64_t kLongestMember = 1 << 24;

std::string bare_type(std::string_view type) {
  std::string words;
  for (const std::string_view word : split(type.substr(0, type.find('<')), ' ')) {
    if (word.empty() || word == "const" || word == "volatile" || word == "struct" || word == "enum") continue;
    (words += words.empty() ? "" : " ") += word;
  }
  return words.substr(words.rfind(':') + 1);
}

// The scenario puts each member just after the last, so wider gaps are written out.
std::vector<Described> with_padding(const std::vector<std::pair<int64_t, Described>>& members, int64_t bytes) {
  std::vector<Described> padded;
  int64_t end = 0;
  int64_t widest = 1;
  const auto pad_to = [&](int64_t offset, int64_t alignment) {
    if (round_up(end, alignment) < offset) padded.push_back({" padding", Element::u8, int(offset - end)});
  };
  for (const auto& [offset, it] : members) {
    const int64_t size = it.is_pointer ? 8 : bytes_of(it.element);
    pad_to(offset, size);
    padded.push_back(it);
    widest = std::max(widest, size);
    end = offset + (it.is_pointer ? size : size * it.width);
  }
  pad_to(bytes, widest);
  return padded;
}

}  // namespace

SourceTypes::SourceTypes(std::string text)
    : sources_{{{"", std::move(text)}}}, constants_(sources_), aliases_(source::macros_in(sources_.files[0].text)) {
  aliases_.insert({{"cuComplex", "float2"},
                   {"cuFloatComplex", "float2"},
                   {"cuDoubleComplex", "double2"},
                   {"complex", "float2"},
                   {"dim3", "uint3"},
                   {"__half2", "half2"}});
  for (const source::Node it : root().all({"struct_specifier", "class_specifier"})) {
    if (it.field("name") && it.field("body")) records_.emplace(it.field("name").text(), it);
  }
  for (const source::Node it : root().all({"enum_specifier"}))
    aliases_.emplace(it.field("name").text(), it.field("base") ? it.field("base").text() : "int");
  for (const source::Node it : root().all({"alias_declaration"}))
    aliases_.emplace(it.field("name").text(), it.field("type").text());
  for (const source::Node it : root().all({"type_definition"})) {
    const source::Node type = it.field("type");
    for (const source::Node declarator : it.fields("declarator")) {
      const std::string name(trimmed(declarator.text().substr(declarator.text().rfind('*') + 1)));
      if (type.field("body") && !type.is({"enum_specifier"}) && name == declarator.text()) {
        records_.emplace(name, type);
      } else if (bare_type(type.text()) != name) {
        aliases_.emplace(name, std::string(type.is({"enum_specifier"}) ? "int" : type.text()) +
                                   std::string(std::ranges::count(declarator.text(), '*'), '*'));
      }
    }
  }
}

std::string SourceTypes::resolved(std::string type, int& pointers) const {
  for (int depth = 0; depth < kDeepestType; ++depth) {
    pointers += int(std::erase(type, '*'));
    type = bare_type(type);
    if (!aliases_.contains(type) || records_.contains(type)) break;
    type = aliases_.at(type);
  }
  return type;
}

std::vector<int64_t> SourceTypes::extents_of(const source::Variable& array) {
  std::vector<int64_t> extents;
  for (const std::string& extent : array.extents) {
    const SourceConstants::Values values = constants_.values_of(extent, {root()});
    if (values.empty() || *values.begin() < 1) return {};
    extents.push_back(*values.begin());
  }
  return extents;
}

// `__align__(16)` and `alignas(16)`, of which the tree shows nothing.
int64_t SourceTypes::stated_alignment(source::Node record) const {
  const std::string head = sources_.files[0].text.substr(record.first(), record.field("body").first() - record.first());
  const size_t open = head.find('(', head.find("align"));
  return open == std::string::npos ? 1 : std::clamp<int64_t>(std::strtoll(&head[open + 1], nullptr, 10), 1, 256);
}

SourceTypes::Layout SourceTypes::layout_of_record(source::Node record, int depth) {
  Layout whole{.alignment = stated_alignment(record)};
  for (const source::Node field : record.field("body").parts()) {
    if (!field.is({"field_declaration"}) || whole.members.size() > kMostMembers) continue;
    for (const source::Variable& member : source::declared_by(field)) {
      if (member.name.empty() || member.is("static")) continue;
      const Layout part = layout_of(member, depth + 1);
      const int64_t start = round_up(whole.bytes, part.alignment);
      for (const auto& [offset, it] : part.members) whole.members.emplace_back(start + offset, it);
      whole.bytes = start + part.bytes;
      whole.alignment = std::max(whole.alignment, part.alignment);
    }
  }
  whole.bytes = round_up(whole.bytes, whole.alignment);
  return whole;
}

SourceTypes::Layout SourceTypes::layout_of(const source::Variable& member, int depth) {
  int pointers = member.pointers;
  const std::string type = resolved(member.type, pointers);
  const source::Numbers numbers = source::numbers_of(type).value_or(source::Numbers{Element::f32});
  const bool is_record = records_.contains(type) && depth < kDeepestType;
  Layout one;
  if (pointers > 0) {
    Described pointer{"", numbers.element, numbers.width, true, member.is("const")};
    if (is_record && pointers == 1 && depth < kDeepestType / 2) {
      // A struct in a buffer cannot be given pointers, so they are null.
      Layout pointee = layout_of_record(records_.at(type), kDeepestType / 2);
      for (auto& [offset, it] : pointee.members) it = it.is_pointer ? Described{it.name, Element::u64} : it;
      pointer.members = with_padding(pointee.members, pointee.bytes);
    }
    one = {{{0, pointer}}, 8, 8};
  } else if (is_record) {
    one = layout_of_record(records_.at(type), depth);
  } else {
    const int64_t size = bytes_of(numbers.element);
    one = {{}, size * numbers.width, numbers.width == 3 ? size : std::min<int64_t>(size * numbers.width, 16)};
    for (int i = 0; i < numbers.width; ++i)
      one.members.emplace_back(i * size,
                               Described{numbers.width > 1 ? std::string{'.', "xyzw"[i]} : "", numbers.element});
  }

  int64_t count = 1;
  for (const int64_t extent : member.is_array ? extents_of(member) : std::vector<int64_t>())
    count = std::min(count * std::min(extent, kLongestMember), kLongestMember);
  Layout all{{}, one.bytes * count, one.alignment};
  const bool is_of_numbers = !is_record && pointers == 0 && count > 1;
  if (is_of_numbers) all.members = {{0, {"." + member.name, numbers.element, int(count * numbers.width)}}};
  for (int64_t i = 0; i < count && !is_of_numbers && all.members.size() <= kMostMembers; ++i) {
    for (auto [offset, it] : one.members) {
      it.name = "." + member.name + (count > 1 ? std::to_string(i) : "") + it.name;
      all.members.emplace_back(i * one.bytes + offset, it);
    }
  }
  return all;
}

Signature::Parameter SourceTypes::describe(const source::Variable& variable) {
  source::Variable decayed = variable;
  decayed.pointers += int(std::exchange(decayed.is_array, false));
  Layout layout = layout_of(decayed, 0);
  for (auto& entry : layout.members) entry.second.name.erase(0, 1 + variable.name.size());
  Described whole = layout.members.size() == 1 && layout.members[0].second.name.empty()
                        ? layout.members[0].second
                        : Described{.members = with_padding(layout.members, layout.bytes)};
  whole.name = variable.name;
  return whole;
}

}  // namespace warploom::app
