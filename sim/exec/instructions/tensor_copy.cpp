// cp.async.bulk.tensor and its reductions, which move one box of a tensor map.
#include "sim/exec/instructions/bulk.h"
#include "sim/exec/instructions/transfers.h"
#include "sim/exec/memory.h"

namespace warploom::exec {
namespace {

using ptx::Space;
using ptx::Type;
using Kind = ptx::MemoryUse::Kind;
using Corner = TensorMap::Each<int32_t>;

constexpr uint32_t kChunkBytes = 16;  // the least that it moves, and what a swizzle keeps together
constexpr uint32_t kBoxAlignment = 128;
constexpr uint32_t kLongestRow = 256 * 8;

struct TensorCopy {
  BulkRoute route;  // the address of its global side is the map's
  int map_site;
  std::vector<Slot> corner;
  bool loads;
};

// Where a box lies in its array. All rows that are inside it have the same columns inside.
struct Box {
  TensorMap map;
  Area area;
  uint32_t first = 0;  // those columns, as bytes of a row
  uint32_t end = 0;
  std::vector<std::byte*> rows;  // from `first` on; null for a row that is outside
  std::vector<Extent> runs;
};

[[noreturn]] void stop_copy(const Signaller& who, const Message& message) {
  who.warp.context->stop(FindingKind::bad_copy, who.culprit(), message);
}

TensorMap read_map(const Signaller& who, const TensorCopy& copy) {
  Warp& warp = who.warp;
  const MemorySite& site = warp.context->state.program.sites[copy.map_site];
  const uint64_t address = address_of(warp, site, first_lane(who.lanes));
  const Area area = area_at(warp, address);
  if (area.space == Space::local || area.space == Space::shared) stop_copy(who, "copy.map_misplaced"_id);
  const Stretch bytes = stretch_at(who, site, address, TensorMap::kBytes, TensorMap::kAlignment);
  if (!bytes.is_sound()) throw LaunchStopped{};
  LaneMask lanes = who.lanes;
  locate(warp, copy.map_site, lanes, Space::generic);

  const TensorMap map = TensorMap::from_bytes(bytes.data());
  if (map.address == 0) stop_copy(who, "copy.no_map"_id);
  if (const Message problem = map.problem(); !problem.empty()) stop_copy(who, {"copy.bad_map"_id, {{"why", problem}}});
  if (map.rank != copy.corner.size())
    stop_copy(who, {"copy.rank"_id, {{"given", copy.corner.size()}, {"rank", int{map.rank}}}});
  if (map.interleave != TensorMap::Interleave::none)
    warp.context->state.kernel.module->refuse_at(who.instruction, "copy.interleaved"_id);
  return map;
}

// Of a row's first element from the array's. None if the row is outside.
std::optional<uint64_t> offset_of_row(const TensorMap& map, const Corner& corner, uint64_t row) {
  uint64_t offset = 0;
  for (int dimension = 1; dimension < map.rank; ++dimension) {
    const uint64_t at = corner[dimension] + row % map.taken(dimension) * map.steps[dimension];
    if (at >= map.sizes[dimension]) return std::nullopt;
    offset += at * map.strides[dimension];
    row /= map.taken(dimension);
  }
  return offset;
}

Box find_box(const Signaller& who, const TensorCopy& copy, const TensorMap& map, const Corner& corner) {
  const int64_t start = int64_t{corner[0]} * map.element_bytes();
  if (start % kChunkBytes != 0) stop_copy(who, {"copy.corner"_id, {{"column", corner[0]}, {"bytes", start}}});
  if (!copy.loads && std::ranges::min(corner) < 0) stop_copy(who, "copy.negative_corner"_id);
  // An H100 stores whole chunks, even past the end of a row.
  const auto width = int64_t(round_up(map.sizes[0] * map.element_bytes(), copy.loads ? 1 : kChunkBytes));
  const auto within_row = [&](int64_t bytes) { return uint32_t(std::clamp<int64_t>(bytes, 0, map.row_bytes())); };
  Box box{map, area_at(who.warp, map.address), within_row(-start), within_row(width - start)};
  box.rows.resize(map.rows());
  for (uint64_t row = 0; row < box.rows.size() && box.first < box.end; ++row) {
    const std::optional<uint64_t> offset = offset_of_row(map, corner, row);
    if (!offset) continue;
    const uint64_t address = map.address + *offset + start + box.first;
    const uint64_t bytes = box.end - box.first;
    if (!check_bytes(who.warp, copy.loads ? copy.route.from : copy.route.to, first_lane(who.lanes), box.area, address,
                     bytes))
      continue;
    const uint64_t first = address - box.area.address;
    box.rows[row] = box.area.data + first;
    box.runs.push_back({first, first + bytes});
  }
  return box;
}

// Calls visit(the chunk's place in its row, and in the box as it lies at a shared address).
template <typename Visit>
void for_each_chunk(const TensorMap& map, uint32_t address, size_t row, Visit visit) {
  const uint32_t start = address + row * map.row_pitch();
  for (uint32_t at = 0, end = map.row_bytes(); at < end; at += kChunkBytes)
    visit(at, map.swizzled(start + at) - address);
}

// A row that is narrower than its swizzle leaves gaps.
std::vector<Extent> shared_runs(const TensorMap& map, uint32_t address, const Stretch& stretch) {
  if (map.row_bytes() == map.row_pitch()) return {stretch.bytes};
  std::vector<Extent> runs;
  for (size_t row = 0; row < map.rows(); ++row) {
    for_each_chunk(map, address, row, [&](uint32_t, uint32_t at) {
      runs.push_back({stretch.bytes.first + at, stretch.bytes.first + at + kChunkBytes});
    });
  }
  return runs;
}

void round_to_tf32(std::span<std::byte> bytes) {
  for (size_t at = 0; at < bytes.size(); at += 4) {
    const auto bits = read_as<uint32_t>(&bytes[at]);
    const bool is_nan = (bits & 0x7fff'ffff) > 0x7f80'0000;
    write_as(&bytes[at], (is_nan ? 0x7fff'ffff : bits + 0xfff + (bits >> 13 & 1)) & ~0x1fffU);
  }
}

void load_box(const Box& box, uint32_t address, std::byte* shared) {
  constexpr uint16_t kNan = 0x7ff7;  // in each half of an element
  std::array<uint16_t, kLongestRow / 2> filling;
  filling.fill(box.map.fills_with_nan != 0 ? kNan : 0);
  std::array<uint16_t, kLongestRow / 2> inside = filling;
  const std::span<std::byte> columns =
      std::as_writable_bytes(std::span(inside)).subspan(box.first, box.end - box.first);
  for (size_t row = 0; row < box.rows.size(); ++row) {
    if (box.rows[row] != nullptr) std::memcpy(columns.data(), box.rows[row], columns.size());
    if (box.map.type >= TensorMap::Type::tf32) round_to_tf32(columns);
    const uint16_t* values = box.rows[row] != nullptr ? inside.data() : filling.data();
    for_each_chunk(box.map, address, row,
                   [&](uint32_t from, uint32_t to) { std::memcpy(shared + to, values + from / 2, kChunkBytes); });
  }
}

void store_box(const Box& box, uint32_t address, const std::byte* shared, Delivery deliver) {
  constexpr std::array kTypes{Type::u8,  Type::u16, Type::u32,  Type::s32, Type::u64, Type::s64, Type::f16,
                              Type::f32, Type::f64, Type::bf16, Type::f32, Type::f32, Type::f32};
  deliver.type = kTypes[size_t(box.map.type)];
  deliver.flushes = box.map.type == TensorMap::Type::f32_ftz || box.map.type == TensorMap::Type::tf32_ftz;
  for (size_t row = 0; row < box.rows.size(); ++row) {
    for_each_chunk(box.map, address, row, [&](uint32_t to, uint32_t from) {
      if (box.rows[row] != nullptr && to < box.end) deliver(box.rows[row] + to, shared + from, kChunkBytes);
    });
  }
}

void copy_box(const Signaller& who, const TensorCopy& copy) {
  const int lane = first_lane(who.lanes);
  const BulkRoute& route = copy.route;
  const TensorMap map = read_map(who, copy);
  AsyncOperation operation{
      .kind = AsyncKind::tensor_copy, .bytes = uint32_t(map.rows() * map.row_bytes()), .map = &map};
  for (int i = 0; i < map.rank; ++i) operation.corner[i] = int32_t(who.warp.get(copy.corner[i], lane));
  const auto box = std::make_shared<const Box>(find_box(who, copy, map, operation.corner));
  const Piece in_array{box->area, box->runs};

  for (const uint64_t address :
       copy.loads ? destinations_of(who, route) : std::vector{address_of(who.warp, route.from, lane)}) {
    const Stretch tile =
        stretch_at(who, copy.loads ? route.to : route.from, address, map.rows() * map.row_pitch(), kBoxAlignment);
    const std::vector<Extent> runs = shared_runs(map, address, tile);
    const Piece in_tile{tile.area, runs};
    (copy.loads ? operation.reads : operation.writes) = std::span(&in_array, size_t(box->area.data != nullptr));
    (copy.loads ? operation.writes : operation.reads) = std::span(&in_tile, size_t(tile.is_sound()));
    operation.shared_address = low_bits(address, 18);
    start_bulk(who, route, address, operation, [=, loads = copy.loads, deliver = route.delivery](LaneMask) {
      if (tile.is_sound())
        loads ? load_box(*box, address, tile.data()) : store_box(*box, address, tile.data(), deliver);
    });
    operation.is_echo = true;
  }
}

}  // namespace

// The global side is [map, {coordinates}].
void decode_tensor_copy(Decoder& d, BulkRoute route) {
  if (d.take("im2col") || d.take("im2col_no_offs")) d.unsupported("unsupported.im2col"_id);
  d.ignore({"tile"});
  const size_t rank = d.require_one_of({"1d", "2d", "3d", "4d", "5d"}) + 1;
  const bool loads = d.instruction().space() == Space::shared;
  ptx::Operand tensor = d.operand(loads ? 1 : 0);
  if (tensor.items.size() != 2 || tensor.items[1].items.size() != rank) d.unsupported("unsupported.coordinates"_id);
  std::vector<Slot> corner;
  for (const ptx::Operand& item : tensor.items[1].items) corner.push_back(d.source(item, Type::s32));
  tensor.items.pop_back();

  MemorySite map_site = site_at(d, tensor, Space::generic, Kind::load, 8);
  map_site.machine_bytes = 0;
  MemorySite array = map_site;
  array.space = Space::global;
  array.kind = loads ? Kind::load : Kind::store;
  const MemorySite tile = bare_site(d, d.operand(loads ? 0 : 1), Space::shared, loads ? Kind::store : Kind::load);
  route.from = loads ? array : tile;
  route.to = loads ? tile : array;
  d.emit([copy = TensorCopy{route, add_site(d, map_site), corner, loads}](Warp& warp) {
    for (const LaneMask lanes : starters_of(warp, copy.route, copy.corner))
      copy_box({warp, copy.route.to.instruction, lanes}, copy);
  });
}

}  // namespace warploom::exec
