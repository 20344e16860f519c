#include "sim/ptx/debug_info.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "sim/core/bytes.h"
#include "sim/ptx/dwarf.h"
#include "sim/ptx/lexer.h"

namespace warploom::ptx {
namespace {

using dwarf::Entry;
using dwarf::Key;
using dwarf::Tag;

// The operations of DWARF's expressions that NVIDIA's compilers use.
enum class Operation : uint8_t { address = 0x03, add = 0x23, in_register = 0x90, at_register = 0x92 };

DataType number_type(const std::string& name, uint64_t bytes, uint64_t encoding) {
  enum : uint8_t { kBoolean = 2, kFloat = 4, kSigned = 5, kSignedChar = 6 };
  using enum Element;
  if (!std::has_single_bit(bytes) || bytes > 8) return {.name = name, .bytes = bytes};
  const int size = std::countr_zero(bytes);
  const Element element = encoding == kFloat                               ? std::array{u8, f16, f32, f64}[size]
                          : encoding == kSigned || encoding == kSignedChar ? std::array{i8, i16, i32, i64}[size]
                                                                           : std::array{u8, u16, u32, u64}[size];
  return {encoding == kBoolean ? DataType::Kind::boolean : DataType::Kind::number, name, bytes, element};
}

class DebugReader {
 public:
  DebugReader(const Module& module, DebugInfo& info)
      : module_(module), info_(info), sections_(dwarf::read_sections(module)) {
    for (const Label& it : module.labels) labels_[it.name] = it.instruction;
    for (int i = 0; i < int(module.registers.size()); ++i)
      registers_.try_emplace({module.registers[i].function, module.registers[i].name}, i);
    for (int i = 0; i < int(module.variables.size()); ++i) symbols_[module.variables[i].name] = i;
  }

  void read() {
    for (const auto& [offset, entry] : sections_.entries) {
      const bool is_named_type = entry.tag == Tag::alias || entry.tag == Tag::structure ||
                                 entry.tag == Tag::class_type || entry.tag == Tag::enumeration;
      if (is_named_type) info_.types_by_name[name_of(entry)] = type_at(offset);
    }
    if (!sections_.entries.empty()) read_children(sections_.entries.begin()->second, -1);
  }

 private:
  const Entry& entry_at(uint64_t offset) const {
    static const Entry nothing;
    const auto found = sections_.entries.find(offset);
    return found == sections_.entries.end() ? nothing : found->second;
  }

  // An inlined copy of something leaves most of what there is to say to its original.
  const dwarf::Attribute* find(const Entry& entry, Key key, int hops = 2) const {
    if (const auto own = entry.attributes.find(key); own != entry.attributes.end()) return &own->second;
    for (const Key link : {Key::origin, Key::specification}) {
      if (hops > 0 && entry.attributes.contains(link))
        return find(entry_at(entry.attributes.at(link).number), key, hops - 1);
    }
    return nullptr;
  }
  dwarf::Attribute get(const Entry& entry, Key key) const {
    return find(entry, key) != nullptr ? *find(entry, key) : dwarf::Attribute();
  }
  std::string name_of(const Entry& entry) const { return get(entry, Key::name).bytes; }
  const DataType* type_of(const Entry& entry) { return type_at(get(entry, Key::type).number); }

  const DataType* type_at(uint64_t offset) {
    if (const auto known = types_.find(offset); known != types_.end()) return known->second;
    const Entry& entry = entry_at(offset);
    // It is known before it is filled in, since a struct may point to itself.
    DataType& type = info_.types.emplace_back(DataType{.name = name_of(entry), .bytes = get(entry, Key::bytes).number});
    types_[offset] = &type;
    switch (entry.tag) {
      case Tag::alias:
      case Tag::constant:
      case Tag::volatile_type:
      case Tag::restricted: return types_[offset] = type_of(entry);
      case Tag::base_type: type = number_type(type.name, type.bytes, get(entry, Key::encoding).number); break;
      case Tag::enumeration: read_enumeration(entry, type); break;
      case Tag::pointer: type = {DataType::Kind::pointer, "", 8}; break;
      case Tag::reference:
      case Tag::rvalue_reference: type = {DataType::Kind::reference, "", 8}; break;
      case Tag::array: read_array(entry, type); break;
      case Tag::structure:
      case Tag::class_type:
      case Tag::union_type: read_record(entry, type); break;
      default: break;
    }
    if (type.is(DataType::Kind::pointer) || type.is(DataType::Kind::reference)) pointers_.emplace_back(&type, &entry);
    return &type;
  }

  void read_enumeration(const Entry& entry, DataType& type) {
    constexpr int kSigned = 5;
    type = number_type(type.name, type.bytes, kSigned);
    if (find(entry, Key::type) != nullptr) type.element = type_of(entry)->element;
    for (const uint64_t child : entry.children)
      type.enumerators.emplace_back(name_of(entry_at(child)), get(entry_at(child), Key::value).number);
  }

  void read_array(const Entry& entry, DataType& type) {
    const DataType* element = type_of(entry);
    for (const auto child : std::views::reverse(entry.children)) {
      const Entry& extent = entry_at(child);
      const uint64_t count = find(extent, Key::upper_bound) != nullptr ? get(extent, Key::upper_bound).number + 1
                                                                       : get(extent, Key::count).number;
      type = {.kind = DataType::Kind::array, .bytes = count * element->bytes, .of = element, .count = count};
      element = &info_.types.emplace_back(type);
    }
  }

  void read_record(const Entry& entry, DataType& type) {
    if (type.name == "__half" || type.name == "__nv_bfloat16") {
      type = {DataType::Kind::number, type.name, 2, type.name == "__half" ? Element::f16 : Element::bf16};
      return;
    }
    type.kind = DataType::Kind::record;
    for (const uint64_t child : entry.children) {
      const Entry& it = entry_at(child);
      if (it.tag != Tag::member && it.tag != Tag::inheritance) continue;
      const std::string place = get(it, Key::member_location).bytes;
      DataType::Member member{name_of(it), type_of(it), 0, int(get(it, Key::bits).number)};
      if (place.size() > 1) member.offset = ByteReader(std::string_view(place).substr(1), "dwarf.format"_id).varint();
      // A bit field's offset counts from the top of its word.
      if (member.bits > 0) member.shift = int(8 * member.type->bytes - get(it, Key::bit_offset).number) - member.bits;
      if (member.name.starts_with("__b_") || member.name.starts_with("__T")) member.name.clear();
      type.members.push_back(std::move(member));
    }
  }

  // A register's number is its name, read as digits of base 256.
  Location register_at(ByteReader& reader, Location::Kind kind) const {
    std::string name;
    for (uint64_t digits = reader.varint(); digits != 0; digits >>= 8) name.insert(name.begin(), char(digits));
    const auto found = registers_.find({function_, name});
    return found == registers_.end() ? Location() : Location{kind, found->second};
  }

  Location location_of(const dwarf::Attribute& expression) const {
    ByteReader reader(expression.bytes, "dwarf.format"_id);
    Location it;
    while (!reader.at_end()) {
      const auto operation = reader.read<Operation>();
      if (operation == Operation::address && symbols_.contains(expression.symbol)) {
        it = {Location::Kind::variable, symbols_.at(expression.symbol), reader.read<uint64_t>()};
      } else if (operation == Operation::add && it.kind == Location::Kind::variable) {
        it.value += reader.varint();
      } else if (operation == Operation::in_register) {
        it = register_at(reader, Location::Kind::reg);
      } else if (operation == Operation::at_register) {
        it = register_at(reader, Location::Kind::pointed_to);
        it.value = reader.signed_varint();
      } else {
        return {};
      }
    }
    return it;
  }

  int instruction_at(const std::string& label) const { return labels_.contains(label) ? labels_.at(label) : -1; }

  std::vector<Location> locations_of(const Entry& entry) const {
    if (const dwarf::Attribute* value = find(entry, Key::value)) return {{Location::Kind::constant, 0, value->number}};
    const dwarf::Attribute place = get(entry, Key::location);
    if (place.symbol != ".debug_loc" || !sections_.location_lists.contains(place.number)) return {location_of(place)};
    std::vector<Location> all;
    for (const dwarf::Sections::Range& range : sections_.location_lists.at(place.number))
      all.emplace_back(location_of(range.expression)).from = instruction_at(range.first);
    return all;
  }

  void read_variable(const Entry& entry, int scope) {
    if (scope >= 0) info_.scopes[scope].variables.push_back(int(info_.variables.size()));
    info_.variables.push_back({readable_if_mangled(name_of(entry)), type_of(entry), int(get(entry, Key::line).number),
                               scope, entry.tag == Tag::parameter,
                               entry_at(get(entry, Key::type).number).tag == Tag::constant, locations_of(entry)});
  }

  static std::string readable_if_mangled(const std::string& name) {
    return name.starts_with("_Z") ? readable_name(name) : name;
  }

  // The original of an inlined function has no instructions, and is no scope.
  void read_scope(const Entry& entry, int parent) {
    const int index = int(info_.scopes.size());
    SourceScope scope{parent,
                      index,
                      0,
                      name_of(entry),
                      instruction_at(get(entry, Key::first).symbol),
                      instruction_at(get(entry, Key::end).symbol)};
    if (scope.first < 0 || scope.end <= scope.first) return;
    if (entry.tag == Tag::function) scope.parent = -1;
    if (scope.parent >= 0) scope.inlinings = info_.scopes[parent].inlinings + int(entry.tag == Tag::inlined_call);
    if (scope.parent >= 0 && entry.tag == Tag::block) scope.frame = info_.scopes[parent].frame;
    std::fill(info_.scope_of.begin() + scope.first, info_.scope_of.begin() + scope.end, index);
    const int outer = std::exchange(function_, module_.instructions[scope.first].function);
    info_.scopes.push_back(std::move(scope));
    read_children(entry, index);
    function_ = outer;
  }

  void read_children(const Entry& entry, int scope) {
    for (const uint64_t offset : entry.children) {
      const Entry& child = entry_at(offset);
      if (child.tag == Tag::variable || child.tag == Tag::parameter) {
        read_variable(child, scope);
      } else if (child.tag == Tag::function || child.tag == Tag::block || child.tag == Tag::inlined_call) {
        read_scope(child, scope);
      } else {
        read_children(child, scope);
      }
    }
    // Only now are all the sizes known, however the types refer to each other.
    while (!pointers_.empty()) {
      const auto [pointer, its_entry] = pointers_.back();
      pointers_.pop_back();
      pointer->of = type_of(*its_entry);
    }
  }

  const Module& module_;
  DebugInfo& info_;
  const dwarf::Sections sections_;
  std::map<std::string, int> labels_;
  std::map<std::pair<int, std::string>, int> registers_;  // by function and name
  std::map<std::string, int> symbols_;
  std::map<uint64_t, const DataType*> types_;
  std::vector<std::pair<DataType*, const Entry*>> pointers_;  // that do not yet know what they point to
  int function_ = -1;
};

// By their places in the text. Column 0 marks a function's preamble.
std::map<size_t, SourceLine> line_directives_of(const Module& module) {
  std::map<size_t, SourceLine> all;
  for (Lexer lexer(module.text, module.files.at(0)); lexer.peek().kind != Token::Kind::end && !lexer.at(".section");) {
    if (lexer.take().text != ".loc") continue;
    const SourceLine line{int(lexer.integer()), int(lexer.integer())};
    all[lexer.consumed()] = lexer.integer() == 0 ? SourceLine() : line;
  }
  return all;
}

bool only_passes_on(const Instruction& it) {
  return (it.is(Opcode::mov) && it.operands.back().is(Operand::Kind::reg)) || it.is(Opcode::ret) ||
         (it.is(Opcode::st) && it.space() == Space::param);
}

// Where branches join, the compiler copies registers and returns with no .loc, so that all that seems to belong to the
// last branch.
std::vector<SourceLine> lines_of(const Module& module) {
  const std::map<size_t, SourceLine> directives = line_directives_of(module);
  std::set<int> joins;
  for (const Label& label : module.labels) {
    if (label.name.find("BB") != std::string::npos) joins.insert(label.instruction);
  }
  std::vector<SourceLine> lines(module.instructions.size());
  bool is_copying = false;
  for (int i = 0; i < int(lines.size()); ++i) {
    const Instruction& it = module.instructions[i];
    const auto next = directives.upper_bound(it.begin);
    if (next == directives.begin()) continue;
    const auto directive = std::prev(next);
    if (directive->first < module.functions[it.function].parameters_end) continue;
    const bool has_own = i == 0 || directive->first > module.instructions[i - 1].begin;
    is_copying = (is_copying || joins.contains(i)) && !has_own && only_passes_on(it);
    if (!is_copying) lines[i] = directive->second;
  }
  return lines;
}

}  // namespace

DebugInfo::DebugInfo(const Module& module) : scope_of(module.instructions.size(), -1), lines(lines_of(module)) {
  DebugReader(module, *this).read();
}

}  // namespace warploom::ptx
