// cp.async, by which each lane copies a few bytes to shared memory, and the groups in which copies are awaited.
#include "sim/exec/instructions/bulk.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/transfers.h"
#include "sim/exec/lanewise.h"
#include "sim/exec/memory.h"

namespace warploom::exec {
namespace {

using ptx::Space;
using ptx::Type;
using Kind = ptx::MemoryUse::Kind;

// A cp.async whose source has been read into `words`.
struct LaneCopy {
  MemorySite source;
  int target;   // a site
  Slot wanted;  // the bytes that each lane has read
  std::vector<Slot> words;
};

void start_copy(Warp& warp, const LaneCopy& copy, const Access& access) {
  struct Parcel {
    std::byte* to;
    std::array<uint32_t, 4> words;
  };
  const uint64_t bytes = access.site->bytes;
  Lanes<Parcel> parcels;
  Lanes<Extent> sources;
  Lanes<Extent> targets;
  Area from;
  size_t count = 0;
  for (const int lane : LanesOf(access.lanes)) {
    parcels[lane].to = access.at(lane);
    for (size_t i = 0; i < copy.words.size(); ++i) parcels[lane].words[i] = warp.lanes<uint32_t>(copy.words[i])[lane];
    const uint64_t wanted = std::min(warp.get(copy.wanted, lane), bytes);
    const uint64_t address = address_of(warp, copy.source, lane);
    if (from.data == nullptr && wanted != 0) from = area_at(warp, address);
    const uint64_t first = address - from.address;
    if (first < from.bytes) sources[count] = {first, std::min(first + wanted, from.bytes)};
    targets[count++] = {uint64_t(access.offset(lane)), access.offset(lane) + bytes};
  }
  const Piece read{from, {sources.data(), count}};
  const Piece written{access.area, {targets.data(), count}};
  const uint64_t id = announce(warp, {.kind = AsyncKind::copy,
                                      .instruction = access.site->instruction,
                                      .warp = warp.number,
                                      .lanes = access.lanes,
                                      .bytes = uint32_t(count * bytes),
                                      .reads = {&read, size_t(from.data != nullptr)},
                                      .writes = {&written, 1},
                                      .queue = Queue::copies});
  warp.copies.add(id, access.lanes, [parcels, bytes](LaneMask lanes) {
    for (const int lane : LanesOf(lanes)) std::memcpy(parcels[lane].to, parcels[lane].words.data(), bytes);
  });
}

// Copies 4, 8 or 16 bytes. An optional operand says how many of them to read; the rest become zeros.
void copy_to_shared(Decoder& d) {
  const int64_t bytes = d.operand(2).value;
  if (bytes != 4 && bytes != 8 && bytes != 16) d.unsupported("unsupported.size"_id);
  const bool is_partial = d.operand_count() > (d.instruction().has("L2::cache_hint") ? 4 : 3) &&
                          !(d.operand(3).is(ptx::Operand::Kind::integer) && d.operand(3).value == bytes);
  std::vector<Slot> words(bytes / 4);
  for (Slot& word : words) word = d.layout().temporary(4);
  Slot wanted = d.layout().constant(bytes, 4);
  if (is_partial && d.operand(3).is(ptx::Operand::Kind::reg) &&
      d.kernel().module->registers[d.operand(3).index].type == Type::pred) {
    wanted = d.layout().temporary(4);
    compute(d, wanted, [=](bool ignored) { return ignored ? 0U : uint32_t(bytes); }, d.source(3, Type::pred));
  } else if (is_partial) {
    wanted = d.source(3, Type::u32);
  }
  MemorySite source = site_at(d, d.operand(1), Space::global, Kind::load, int(bytes));
  MemorySite target = site_at(d, d.operand(0), Space::shared, Kind::store, int(bytes));
  target.machine_bytes = int(bytes);
  target.is_asynchronous = true;
  for (const Slot word : words) copy(d, word, d.layout().constant(0, 4));

  // Lanes that read only a part do it byte by byte, so that nothing past it is touched.
  const auto for_lanes_wanting = [&](uint32_t fewest, uint32_t most) {
    const Slot chosen = d.layout().temporary(0);
    compute(d, chosen, [=](uint32_t count) { return count >= fewest && count <= most; }, wanted);
    return chosen;
  };
  source.only = for_lanes_wanting(bytes, UINT32_MAX);
  emit_load(d, source, Type::b32, words);
  const MemorySite whole_source = source;
  source.bytes = 1;
  source.machine_bytes = 0;
  const Slot byte = d.layout().temporary(4);
  for (int at = 0; is_partial && at < bytes - 1; ++at, ++source.offset) {
    source.only = for_lanes_wanting(at + 1, bytes - 1);
    emit_load(d, source, Type::u8, {byte});
    compute(
        d, words[at / 4], [=](uint32_t word, uint32_t part) { return word | part << 8 * (at % 4); }, words[at / 4],
        byte);
  }
  d.emit([copy = LaneCopy{whole_source, add_site(d, target), wanted, words}](Warp& warp) {
    for_each_part(warp, copy.target, [&](const Access& access) { start_copy(warp, copy, access); });
  });
}

Groups& groups_of(Warp& warp, Queue queue) { return queue == Queue::bulk ? warp.bulk_copies : warp.copies; }

void commit_copies(Decoder& d, Queue queue) {
  d.emit([=](Warp& warp) {
    groups_of(warp, queue).commit(warp.active);
    tell(warp, Topic::asynchrony, &Observer::commits, warp.number, warp.active, queue);
  });
}

void await_copies(Decoder& d, Queue queue, int groups_left) {
  d.emit([=, instruction = d.index(), only_reads = d.take("read")](Warp& warp) {
    warp.context->version += groups_of(warp, queue).land_groups(warp.active, groups_left);
    tell(warp, Topic::asynchrony, &Observer::awaits,
         GroupWait{queue, instruction, warp.number, warp.active, groups_left, only_reads});
  });
}

void copy_asynchronously(Decoder& d) {
  d.require_one_of({"async"});
  const Queue queue = d.take("bulk") ? Queue::bulk : Queue::copies;
  if (d.take("commit_group")) return commit_copies(d, queue);
  if (d.take("wait_group")) return await_copies(d, queue, int(d.operand(0).value));
  if (queue == Queue::bulk) return decode_bulk_copy(d);
  if (d.take("mbarrier") && d.take("arrive")) return decode_arrival_of_copies(d);
  if (!d.take("wait_all")) return copy_to_shared(d);
  commit_copies(d, queue);
  await_copies(d, queue, 0);
}

}  // namespace

const Family& async_family() {
  static const Family family{{Opcode::cp, copy_asynchronously}};
  return family;
}

}  // namespace warploom::exec
