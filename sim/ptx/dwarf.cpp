#include "sim/ptx/dwarf.h"

#include "sim/core/bytes.h"
#include "sim/ptx/lexer.h"

namespace warploom::ptx::dwarf {
namespace {

constexpr int kDeepestEntry = 1000;

// clang-format off
enum class Form : uint8_t {
  address = 0x01, block2 = 0x03, block4 = 0x04, data2 = 0x05, data4 = 0x06, data8 = 0x07, string = 0x08, block = 0x09,
  block1 = 0x0a, data1 = 0x0b, flag = 0x0c, signed_data = 0x0d, unsigned_data = 0x0f, far_reference = 0x10,
  reference4 = 0x13,
};
// clang-format on

struct Section {
  std::string bytes;
  std::map<size_t, std::string> symbols;  // by offset. The bytes there hold what is added to it

  ByteReader reader() const { return {bytes, "dwarf.format"_id}; }
  Attribute take(ByteReader& from, size_t count) const {
    const auto symbol = symbols.lower_bound(from.position());
    Attribute it{.bytes = std::string(from.take(count))};
    it.number = read_bits(it.bytes.data(), std::min(count, sizeof(it.number)));
    if (symbol != symbols.end() && symbol->first < from.position()) it.symbol = symbol->second;
    return it;
  }
};

void read_data(Lexer& lexer, Section& section) {
  lexer.expect("{");
  while (!lexer.accept("}")) {
    const std::optional<Type> type = type_named(lexer.word().substr(1));
    if (lexer.accept(":")) continue;
    if (!type || !is_integer(*type)) lexer.fail_expecting("ptx.an_integer"_id);
    for (bool more = true; more; more = lexer.accept(",")) {
      const bool is_symbol = lexer.peek().kind == Token::Kind::word;
      if (is_symbol) section.symbols[section.bytes.size()] = lexer.word();
      const int64_t value = !is_symbol || lexer.accept("+") ? lexer.integer() : 0;
      section.bytes.append(reinterpret_cast<const char*>(&value), bytes_of(*type));
    }
  }
}

// The shape that several entries have in common.
struct Abbreviation {
  Tag tag;
  bool has_children;
  std::vector<std::pair<uint64_t, Form>> attributes;
};

std::map<uint64_t, Abbreviation> abbreviations_in(const Section& section) {
  std::map<uint64_t, Abbreviation> all;
  ByteReader reader = section.reader();
  while (const uint64_t code = reader.at_end() ? 0 : reader.varint()) {
    const uint64_t tag = reader.varint();
    Abbreviation& it = all[code] = {tag > UINT8_MAX ? Tag::other : Tag(tag), reader.read<uint8_t>() != 0};
    while (const uint64_t key = reader.varint()) it.attributes.emplace_back(key, Form(reader.varint()));
    reader.varint();
  }
  return all;
}

Attribute read_attribute(const Section& section, ByteReader& reader, Form form) {
  const auto number = [&](size_t bytes) {
    Attribute it = section.take(reader, bytes);
    it.bytes.clear();
    return it;
  };
  switch (form) {
    case Form::data1:
    case Form::flag: return number(1);
    case Form::data2: return number(2);
    case Form::data4:
    case Form::reference4: return number(4);
    case Form::data8:
    case Form::address:
    case Form::far_reference: return number(8);
    case Form::signed_data: return {uint64_t(reader.signed_varint())};
    case Form::unsigned_data: return {reader.varint()};
    case Form::string: return {.bytes = std::string(reader.zero_terminated())};
    case Form::block: return section.take(reader, reader.count());
    case Form::block1: return section.take(reader, reader.read<uint8_t>());
    case Form::block2: return section.take(reader, reader.read<uint16_t>());
    case Form::block4: return section.take(reader, reader.read<uint32_t>());
  }
  reader.fail("dwarf.unknown"_id);
}

std::map<uint64_t, Entry> entries_in(const Section& section, const std::map<uint64_t, Abbreviation>& abbreviations) {
  constexpr size_t kHeaderBytes = 11;
  std::map<uint64_t, Entry> entries;
  std::vector<Entry*> open;
  ByteReader reader = section.reader();
  reader.take(kHeaderBytes);
  for (bool more = true; more; more = !open.empty() && !reader.at_end()) {
    const uint64_t offset = reader.position();
    const uint64_t code = reader.varint();
    if (code == 0 && !open.empty()) {
      open.pop_back();
      continue;
    }
    if (!abbreviations.contains(code) || open.size() > kDeepestEntry) reader.fail("dwarf.unknown"_id);
    const Abbreviation& shape = abbreviations.at(code);
    Entry& entry = entries[offset] = {shape.tag};
    for (const auto& [key, form] : shape.attributes) {
      Attribute attribute = read_attribute(section, reader, form);
      if (key <= UINT8_MAX) entry.attributes[Key(key)] = std::move(attribute);
    }
    if (!open.empty()) open.back()->children.push_back(offset);
    if (shape.has_children) open.push_back(&entry);
  }
  return entries;
}

// A pair of zeros ends each list.
std::map<uint64_t, std::vector<Sections::Range>> location_lists_in(const Section& section) {
  std::map<uint64_t, std::vector<Sections::Range>> lists;
  ByteReader reader = section.reader();
  for (uint64_t start = 0; !reader.at_end();) {
    const std::string first = section.take(reader, 8).symbol;
    reader.take(8);
    if (first.empty()) {
      start = reader.position();
    } else {
      lists[start].push_back({first, section.take(reader, reader.read<uint16_t>())});
    }
  }
  return lists;
}

}  // namespace

Sections read_sections(const Module& module) {
  std::map<std::string_view, Section> sections;
  for (Lexer lexer(module.text, module.files.at(0)); lexer.peek().kind != Token::Kind::end;) {
    if (lexer.take().text == ".section") read_data(lexer, sections[lexer.word()]);
  }
  if (sections[".debug_info"].bytes.empty()) return {};
  return {entries_in(sections[".debug_info"], abbreviations_in(sections[".debug_abbrev"])),
          location_lists_in(sections[".debug_loc"])};
}

}  // namespace warploom::ptx::dwarf
