#include "sim/tile/tables.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "sim/core/error.h"
#include "sim/ptx/module.h"
#include "sim/ptx/windows_names.h"

namespace warploom::tile {
namespace {

constexpr MessageId kFormat = "format.tile_ir"_id;
constexpr size_t kMostCells = 1 << 24;
constexpr size_t kMostAxes = 16;

enum Section : uint8_t {
  end,
  string_section,
  function_section,
  debug_section,
  constant_section,
  type_section,
  global_section
};
enum TypeTag : uint8_t { pointer = 12, tile, tensor, partition_view, function, token, gather_view = 20, strided_view };

const std::map<uint64_t, Scalar> kScalarTags{
    {0, Scalar::i1},    {1, Scalar::i8},    {2, Scalar::i16},   {3, Scalar::i32},   {4, Scalar::i64},
    {5, Scalar::f16},   {6, Scalar::bf16},  {7, Scalar::f32},   {8, Scalar::tf32},  {9, Scalar::f64},
    {10, Scalar::e4m3}, {11, Scalar::e5m2}, {18, Scalar::e8m0}, {19, Scalar::e2m1}, {22, Scalar::i4}};

template <typename Offset>
std::vector<Offset> read_offsets(ByteReader& in) {
  std::vector<Offset> offsets(in.count());
  in.align(sizeof(Offset));
  for (Offset& offset : offsets) offset = in.read<Offset>();
  return offsets;
}

// A count, each item's offset, and the items.
template <typename Offset>
std::vector<std::string_view> read_table(ByteReader in) {
  if (in.at_end()) return {};
  std::vector<Offset> offsets = read_offsets<Offset>(in);
  const std::string_view data = in.rest();
  offsets.push_back(data.size());
  if (!std::ranges::is_sorted(offsets)) in.fail("tile_ir.offsets"_id);
  std::vector<std::string_view> items;
  for (size_t i = 0; i + 1 < offsets.size(); ++i) items.push_back(data.substr(offsets[i], offsets[i + 1] - offsets[i]));
  return items;
}

template <typename T>
const T& look_up(const std::vector<T>& table, ByteReader& in) {
  const uint64_t index = in.varint();
  if (index >= table.size()) in.fail("tile_ir.no_entry"_id);
  return table[index];
}

void require_sound(const Shape& shape, const ByteReader& in) {
  double cells = 1;
  for (const int64_t size : shape) cells *= size > 0 ? double(size) : INFINITY;
  if (cells > kMostCells || shape.size() > kMostAxes) in.fail("tile_ir.tile_size"_id);
}

}  // namespace

Tables::Tables(std::string_view bytecode) {
  ByteReader in(bytecode, kFormat);
  if (in.take(8) != std::string_view("\x7fTileIR\0", 8)) in.fail("tile_ir.start"_id);
  const int major = in.read<uint8_t>();
  minor_ = in.read<uint8_t>();
  in.take(2);
  // Operations carry no length, so one field out of place would turn all the rest into nonsense.
  if (major != 13 || minor_ < 3 || minor_ > 4) {
    refuse("tile_ir.version"_id, {{"major", major}, {"minor", minor_}});
  }
  constexpr uint8_t kIsAligned = 0x80;
  for (auto id = in.read<uint8_t>(); id != end; id = in.read<uint8_t>()) {
    const size_t length = in.count();
    if ((id & kIsAligned) != 0) in.align(std::clamp<uint64_t>(in.varint(), 1, 4096));
    sections_[id & ~kIsAligned] = in.take(length);
  }
  size_ = in.position();
  strings_ = read_table<uint32_t>(section(string_section));
  constants_ = read_table<uint64_t>(section(constant_section));
  for (const std::string_view entry : read_table<uint32_t>(section(type_section)))
    types_.push_back(read_type({entry, kFormat}));
  read_debug_section();
}

ByteReader Tables::section(int id) const {
  return {sections_.contains(id) ? sections_.at(id) : std::string_view(), kFormat};
}
ByteReader Tables::functions() const { return section(function_section); }
std::string_view Tables::string(ByteReader& in) const { return look_up(strings_, in); }
const Type& Tables::type(ByteReader& in) const { return look_up(types_, in); }

std::string_view Tables::constant(ByteReader& in) const {
  ByteReader entry(look_up(constants_, in), kFormat);
  return entry.take(entry.count());
}

std::vector<Global> Tables::globals() const {
  ByteReader in = section(global_section);
  std::vector<Global> all(in.at_end() ? 0 : in.count());
  for (Global& global : all) {
    global = {std::string(string(in)), type(in), std::string(constant(in))};
    for (int field = 0; field < 3; ++field) in.varint();  // alignment, visibility, and whether it is constant
  }
  return all;
}

Type Tables::read_type(ByteReader in) const {
  const uint64_t tag = in.varint();
  if (kScalarTags.contains(tag)) return {.scalar = kScalarTags.at(tag)};
  if ((tag == pointer || tag == tensor) && is_at_least_13_4()) in.varint();  // flags, for a field that says nothing yet
  Type made;
  switch (tag) {
    case token: return {.kind = Type::Kind::token};
    case pointer: return {.scalar = Scalar::pointer, .pointee = type(in).scalar};
    case tile:
      made = type(in);
      made.shape = read_list<int64_t>(in);
      require_sound(made.shape, in);
      return made;
    case tensor:
      made = {.kind = Type::Kind::tensor,
              .scalar = type(in).scalar,
              .sizes = read_list<int64_t>(in),
              .strides = read_list<int64_t>(in)};
      if (made.sizes.size() != made.strides.size()) in.fail("tile_ir.strides"_id);
      return made;
    case function:
      made = {.kind = Type::Kind::function, .parameters = std::vector<int>(in.count())};
      for (int& parameter : made.parameters) parameter = int(&type(in) - types_.data());
      return made;
    case partition_view:
    case gather_view:
    case strided_view: return read_view(in, tag);
    default: refuse("tile_ir.unknown_type"_id, {{"number", tag}});
  }
}

Type Tables::read_view(ByteReader& in, uint64_t tag) const {
  constexpr std::array<double, 5> kPaddings{0.0, -0.0, NAN, INFINITY, -INFINITY};
  const bool is_padded = (in.varint() & 1) != 0;
  const Shape shape = read_list<int32_t>(in);
  const Shape steps = tag == strided_view  ? read_list<int32_t>(in)
                      : tag == gather_view ? Shape(shape.size(), 1)
                                           : shape;
  Type view = type(in);
  view.kind = Type::Kind::view;
  view.shape = shape;
  view.steps = steps;
  Shape in_order(shape.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  if (tag == gather_view) view.gathered_axis = int(in.varint());
  view.axes = tag == gather_view ? in_order : read_list<int32_t>(in);
  if (is_padded) view.padding = kPaddings[in.read<uint8_t>() % kPaddings.size()];
  require_sound(shape, in);
  if (shape.size() != view.sizes.size() || steps.size() != shape.size() ||
      !std::ranges::is_permutation(view.axes, in_order) ||
      std::ranges::any_of(steps, [](int64_t step) { return step < 1; })) {
    in.fail("tile_ir.view"_id);
  }
  return view;
}

void Tables::read_debug_section() {
  ByteReader in = section(debug_section);
  if (in.at_end()) return;
  first_locations_ = read_offsets<uint32_t>(in);
  locations_ = read_offsets<uint64_t>(in);
  debug_entries_ = read_table<uint32_t>(in);
}

// A location is a place, or a pair of locations: code that was inlined, and the call that it replaced.
bool Tables::find_users_line(uint64_t location, Op& op, int& steps_left) const {
  enum Tag : uint8_t { place = 4, call = 6 };
  if (location - 1 >= debug_entries_.size() || --steps_left < 0) return false;
  ByteReader entry(debug_entries_[location - 1], kFormat);
  const auto tag = entry.read<uint8_t>();
  if (tag == call)
    return find_users_line(entry.varint(), op, steps_left) || find_users_line(entry.varint(), op, steps_left);
  if (tag != place) return false;
  entry.varint();  // its scope
  const std::string path = ptx::as_named_on_linux(string(entry));
  std::string_view file = path;
  if (file.starts_with(ptx::kToolkitMount) || file.ends_with("cuda_tile.h") || file.ends_with("builtin_header.h") ||
      file.find("/cuda/tile/") != std::string_view::npos)
    return false;
  file.remove_prefix(std::min(file.find_first_not_of('/'), file.size()));
  op.file = file;
  op.line = int(entry.varint());
  return op.line != 0;
}

void Tables::locate(uint64_t function, uint64_t position, Op& op) const {
  int steps_left = 200;
  if (function - 1 >= first_locations_.size()) return;
  const uint64_t index = first_locations_[function - 1] + position;
  if (index < locations_.size()) find_users_line(locations_[index], op, steps_left);
}

}  // namespace warploom::tile
