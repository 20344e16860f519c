// cp.async.bulk and its reductions, which move one stretch of bytes, and st.async and red.async, which move one value.
#include "sim/exec/instructions/bulk.h"

#include <algorithm>

#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/transfers.h"
#include "sim/exec/memory.h"

namespace warploom::exec {
namespace {

using ptx::Space;
using ptx::Type;
using Kind = ptx::MemoryUse::Kind;

constexpr uint32_t kBulkAlignment = 16;

int rank_at(const Warp& warp, uint64_t address) {
  const int peer = warp.context->state.program.peer_in(address);
  return peer == Area::kOwn ? warp.block->rank : peer;
}

// A kernel may free memory of its own before it waits for a copy.
Landing unless_freed(const Device& device, const AsyncOperation& operation, const Landing& landing) {
  const Piece* global = operation.global_piece();
  if (global == nullptr) return landing;
  return [&allocation = device.allocations()[global->area.allocation], landing](LaneMask lanes) {
    if (allocation.is_live()) landing(lanes);
  };
}

void copy_stretch(const Signaller& who, const BulkRoute& route, uint32_t bytes) {
  if (bytes % kBulkAlignment != 0)
    who.warp.context->stop(FindingKind::bad_copy, who.culprit(), {"copy.size"_id, {{"bytes", bytes}}});
  if (bytes == 0) return;
  const Stretch from =
      stretch_at(who, route.from, address_of(who.warp, route.from, first_lane(who.lanes)), bytes, kBulkAlignment);
  const Piece read{from.area, {&from.bytes, 1}};
  bool is_echo = false;
  for (const uint64_t destination : destinations_of(who, route)) {
    const Stretch to = stretch_at(who, route.to, destination, bytes, kBulkAlignment);
    const Piece written{to.area, {&to.bytes, 1}};
    start_bulk(who, route, destination,
               {.kind = AsyncKind::bulk_copy,
                .bytes = bytes,
                .reads = {&read, size_t(from.is_sound())},
                .writes = {&written, size_t(to.is_sound())},
                .is_echo = std::exchange(is_echo, true)},
               [=, deliver = route.delivery](LaneMask) {
                 if (from.is_sound() && to.is_sound()) deliver(to.data(), from.data(), bytes);
               });
  }
}

void store_value(const Signaller& who, const BulkRoute& route, const std::vector<Slot>& values) {
  const int lane = first_lane(who.lanes);
  const size_t size = bytes_of(route.delivery.type);
  const auto bytes = uint32_t(size * values.size());
  std::array<std::byte, 40> value{};
  for (size_t i = 0; i < values.size(); ++i) write_as(&value[i * size], who.warp.get(values[i], lane));
  const uint64_t destination = address_of(who.warp, route.to, lane);
  const Stretch to = stretch_at(who, route.to, destination, bytes, bytes);
  const Piece written{to.area, {&to.bytes, 1}};
  start_bulk(who, route, destination,
             {.kind = AsyncKind::store, .bytes = bytes, .writes = {&written, size_t(to.is_sound())}},
             [=, deliver = route.delivery](LaneMask) {
               if (to.is_sound()) deliver(to.data(), value.data(), bytes);
             });
}

}  // namespace

Stretch stretch_at(const Signaller& who, const MemorySite& site, uint64_t address, uint64_t bytes, uint32_t alignment) {
  Context& context = *who.warp.context;
  const Area area = area_at(who.warp, address);
  if (!check_bytes(who.warp, site, first_lane(who.lanes), area, address, bytes)) return {};
  const uint64_t first = address - area.address;
  if (address % alignment != 0) {
    context.stop(FindingKind::bad_copy, who.culprit(),
                 {"copy.misaligned"_id,
                  {{"element", context.regions[area.region].element_at(int64_t(first))}, {"alignment", alignment}}});
  }
  return {area, {first, first + bytes}};
}

std::vector<LaneMask> starters_of(const Warp& warp, const BulkRoute& route, std::span<const Slot> others) {
  const bool is_plain_store = !route.barrier && !route.delivery.operation;
  std::vector<LaneMask> all;
  for (const int lane : LanesOf(warp.active)) {
    const auto asks_the_same = [&](LaneMask lanes) {
      const int first = first_lane(lanes);
      return address_of(warp, route.to, first) == address_of(warp, route.to, lane) &&
             address_of(warp, route.from, first) == address_of(warp, route.from, lane) &&
             std::ranges::all_of(others, [&](Slot it) { return warp.get(it, first) == warp.get(it, lane); });
    };
    const auto same = is_plain_store ? std::ranges::find_if(all, asks_the_same) : all.end();
    (same == all.end() ? all.emplace_back() : *same) |= lane_bit(lane);
  }
  return all;
}

std::vector<uint64_t> destinations_of(const Signaller& who, const BulkRoute& route) {
  const Warp& warp = who.warp;
  const uint64_t address = address_of(warp, route.to, first_lane(who.lanes));
  if (!route.ranks) return {address};
  std::vector<uint64_t> all;
  for (const int rank : LanesOf(uint16_t(warp.get(*route.ranks, first_lane(who.lanes)))))
    all.push_back(kSharedWindow + Program::with_peer(address, rank));
  return all;
}

void start_bulk(const Signaller& who, const BulkRoute& route, uint64_t destination, AsyncOperation operation,
                Landing landing) {
  Warp& warp = who.warp;
  operation.instruction = who.instruction;
  operation.warp = warp.number;
  operation.lanes = who.lanes;
  operation.reduces = route.delivery.operation.has_value();
  if (warp.context->state.program.allocates) landing = unless_freed(warp.context->state.device, operation, landing);
  if (!route.barrier) {
    operation.queue = Queue::bulk;
    return warp.bulk_copies.add(announce(warp, operation), who.lanes, std::move(landing));
  }
  uint64_t address = address_of(warp, *route.barrier, first_lane(who.lanes));
  if (route.ranks) address = kSharedWindow + Program::with_peer(address, rank_at(warp, destination));
  Mbarrier& barrier = mbarrier_at(who, *route.barrier, address);
  if (barrier.name.rank != rank_at(warp, destination))
    warp.context->stop(FindingKind::bad_copy, who.culprit(), "copy.barrier_elsewhere"_id);
  start_transfer(warp, barrier, operation, std::move(landing));
}

// The operands are the destination, the source, a size unless it is a tensor's box, an mbarrier, and a multicast's
// mask.
void decode_bulk_copy(Decoder& d) {
  if (d.take("prefetch")) return d.ignore_starting("");
  const std::vector<Space>& spaces = d.instruction().spaces;
  if (spaces.size() != 2) d.unsupported();
  const bool is_tensor = d.take("tensor");
  const size_t after_size = is_tensor ? 2 : 3;
  BulkRoute route;
  if (d.take("reduce")) route.delivery = {take_combination(d), is_tensor ? Type::b32 : d.type(), spaces[0]};
  if (d.require_one_of({"bulk_group", "mbarrier::complete_tx::bytes"}) == 1)
    route.barrier = bare_site(d, d.operand(after_size), Space::shared, Kind::atomic);
  if (d.take("multicast::cluster")) route.ranks = d.source(after_size + 1, Type::b16);
  if (is_tensor) return decode_tensor_copy(d, route);

  route.to = bare_site(d, d.operand(0), spaces[0], Kind::store);
  route.from = bare_site(d, d.operand(1), spaces[1], Kind::load);
  d.emit([route, size = d.source(2, Type::u32)](Warp& warp) {
    for (const LaneMask lanes : starters_of(warp, route, {&size, 1}))
      copy_stretch({warp, route.to.instruction, lanes}, route, warp.get(size, first_lane(lanes)));
  });
}

void decode_asynchronous_store(Decoder& d) {
  d.require_one_of({"mbarrier::complete_tx::bytes"});
  const Space space = d.instruction().space();
  BulkRoute route{.to = bare_site(d, d.operand(0), space, Kind::store),
                  .barrier = bare_site(d, d.operand(2), space, Kind::atomic),
                  .delivery = {.type = d.type(), .space = Space::shared}};
  if (d.instruction().is(Opcode::red)) route.delivery.operation = take_combination(d);
  const std::vector<Slot> values = d.program().shown[d.index()] = d.sources(1, d.type());
  if (bytes_of(d.type()) < 4 || bytes_of(d.type()) * values.size() > 32) d.unsupported("unsupported.value_count"_id);
  d.emit([=](Warp& warp) {
    for (const int lane : LanesOf(warp.active))
      store_value({warp, route.to.instruction, lane_bit(lane)}, route, values);
  });
}

}  // namespace warploom::exec
