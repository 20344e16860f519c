#include "sim/exec/memory.h"

#include <algorithm>

namespace warploom::exec {
namespace {

using ptx::Space;
using Kind = ptx::MemoryUse::Kind;

uint64_t window_of(Space space) {
  return space == Space::shared ? kSharedWindow : space == Space::local ? kLocalWindow : 0;
}

// An address of mapa's making. It is in no area if the cluster has no such block.
[[gnu::noinline]] Area area_of_peer(const Warp& warp, uint32_t address, int peer) {
  const Context& context = *warp.context;
  const Program& program = context.state.program;
  const size_t index = program.shared_at(Program::with_peer(address, Area::kOwn));
  if (index >= program.shared.size() || size_t(peer) >= warp.block->cluster->blocks.size()) return {};
  return {.address = kSharedWindow + Program::with_peer(program.shared[index].address, peer),
          .bytes = context.regions[1 + index].bytes,
          .data = warp.block->cluster->blocks[peer].shared.data() + program.shared[index].offset,
          .region = int(1 + index),
          .space = Space::shared,
          .peer = peer == warp.block->rank ? Area::kOwn : peer};
}

// The area that a generic address is in or near.
inline Area area_near(const Warp& warp, uint64_t address) {
  const Context& context = *warp.context;
  const Program& program = context.state.program;
  if (address - kSharedWindow < kWindowBytes) {
    if (const int peer = program.peer_in(address); peer != Area::kOwn) return area_of_peer(warp, address, peer);
    const size_t index = program.shared_at(address - kSharedWindow);
    if (index >= program.shared.size()) return {};
    return {kSharedWindow + program.shared[index].address, context.regions[1 + index].bytes,
            warp.block->shared.data() + program.shared[index].offset, int(1 + index), Space::shared};
  }
  if (address - kLocalWindow < kWindowBytes) {
    return {kLocalWindow + Program::kLocalBase,
            program.local_bytes,
            warp.local,
            Context::kLocalRegion,
            Space::local,
            program.local_bytes};
  }
  const Allocation* allocation = context.state.device.near(address);
  if (allocation == nullptr) return {};
  return {allocation->address,        allocation->bytes().size(),
          allocation->bytes().data(), context.region_of(*allocation),
          allocation->region.space,   0,
          allocation->index};
}

bool holds(const Area& area, uint64_t address, uint64_t bytes) {
  return address - area.address < area.bytes && bytes <= area.bytes - (address - area.address);
}

bool permits(const Area& area, const MemorySite& site) {
  if (area.space == Space::constant || area.space == Space::param) return site.kind == Kind::load;
  return site.space == Space::generic || site.space == area.space;
}

bool lies_as_before(const Warp& warp, Slot address, LaneMask lanes, const AddressPattern& pattern) {
  return lanes == pattern.lanes && pattern.fits(warp, address);
}

const auto kLiesAsBefore = Vectorised<&lies_as_before>::best();

// Addresses in shared and local memory have 32 bits, and wrap round.
template <typename Word>
void learn_from(const Lanes<Word>& bases, const MemorySite& site, LaneMask lanes, AddressPattern& pattern) {
  const uint64_t kept = window_of(site.space) == 0 ? UINT64_MAX : UINT32_MAX;
  const int64_t offset = site.offset;
  const int bytes = site.bytes;
  const uint64_t first = (bases[first_lane(lanes)] + offset) & kept;
  int64_t lowest = 0;
  int64_t highest = 0;
  uint64_t odd_bits = 0;
  uint64_t gaps = 0;
  WARPLOOM_LANES_ARE_APART
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const int64_t distance =
        int64_t(((bases[lane] + offset) & kept) - first) & -int64_t((lanes & kLaneBits[lane]) != 0);
    pattern.distances[lane] = distance;
    pattern.short_distances[lane] = int32_t(distance);
    lowest = std::min(lowest, distance);
    highest = std::max(highest, distance);
    odd_bits |= distance;
    gaps |= distance ^ int64_t{lane * bytes};
  }
  pattern.lanes = lanes;
  pattern.lowest = lowest;
  pattern.highest = highest;
  pattern.odd_bits = odd_bits;
  pattern.is_contiguous = lanes == kAllLanes && gaps == 0;
  ++pattern.serial;

  LaneMask repeats = 0;
  LaneMask follows = 0;
  for (int lane = 1; lane < kWarpSize; ++lane) {
    const int64_t step = pattern.distances[lane] - pattern.distances[lane - 1];
    repeats |= kLaneBits[lane] & (0 - LaneMask(step == 0));
    follows |= kLaneBits[lane] & (0 - LaneMask(step == bytes));
  }
  constexpr LaneMask kFirstInGroups = 0x01010101;
  pattern.run_starts = ~((repeats | follows) & lanes << 1);
  pattern.is_in_repeats = ((repeats | kFirstInGroups) & lanes) == kAllLanes;
  pattern.is_in_runs = ((follows | kFirstInGroups) & lanes) == kAllLanes;
}

void learn(const Warp& warp, const MemorySite& site, LaneMask lanes, AddressPattern& pattern) {
  site.address.lane_bytes == 8 ? learn_from(warp.lanes<uint64_t>(site.address), site, lanes, pattern)
                               : learn_from(warp.lanes<uint32_t>(site.address), site, lanes, pattern);
}

const auto kLearn = Vectorised<&learn>::best();

// The message lacks only its {thread} and {verb}.
Message describe_fault(const Context& context, const MemorySite& site, const Area& area, uint64_t address) {
  const int peer = address - kSharedWindow < kWindowBytes ? context.state.program.peer_in(address) : Area::kOwn;
  if (const int blocks = context.state.launch.shape.cluster_size(); peer >= blocks && peer <= kMostBlocksInCluster)
    return {"address.no_such_rank"_id, {{"blocks", blocks}}};
  if (area.region == Place::kUnknown)
    return {address < 1 << 20 ? "address.null"_id : "address.wild"_id, {{"address", address}}};
  const Region& region = context.regions[area.region];
  const auto offset = int64_t(address - area.address);
  const Message element = region.element_at(offset);
  if (area.data == nullptr) return {"address.freed"_id, {{"element", element}}};
  if (!permits(area, site)) return {"address.wrong_space"_id, {{"element", element}, {"space", name_of(area.space)}}};
  if (holds(area, address, site.bytes)) return {"address.misaligned"_id, {{"element", element}, {"bytes", site.bytes}}};
  if (offset < 0) return {"address.before_start"_id, {{"element", element}}};
  if (area.space == Space::local) return {"address.past_own_arrays"_id, {{"element", element}}};
  const bool is_dynamic = area.region == int(context.state.program.shared.size());
  return {is_dynamic ? "address.past_dynamic_end"_id : "address.past_end"_id,
          {{"element", element}, {"buffer", region.title()}, {"count", region.bytes / region.element_bytes}}};
}

void report_fault(const Warp& warp, const MemorySite& site, int lane, const Area& area, uint64_t address) {
  Context& context = *warp.context;
  const bool is_inside = holds(area, address, site.bytes) && permits(area, site);
  const Culprit culprit = Context::culprit(warp, site.instruction, lane);
  context.reporter.report(is_inside ? FindingKind::misaligned : FindingKind::out_of_bounds, Severity::error, culprit,
                          [&](Finding& finding) {
                            if (area.region != Place::kUnknown)
                              name_element(finding, context.regions[area.region], int64_t(address - area.address));
                            finding.message = describe_fault(context, site, area, address)
                                                  .with({"thread", context.reporter.thread_name(culprit)})
                                                  .with({"verb", verb_for(site.kind)});
                          });
}

// Leaves in the pattern those lanes that can be served together with the first. If the first cannot be at all, it is
// reported and taken from `lanes`, and the result is false.
[[gnu::noinline]] bool keep_sound_lanes(Warp& warp, const MemorySite& site, const Area area, LaneMask& lanes,
                                        AddressPattern& pattern) {
  LaneMask sound = 0;
  for (const int lane : LanesOf(permits(area, site) ? lanes : 0)) {
    const uint64_t address = address_of(warp, site, lane);
    if (holds(area, address, site.bytes) && (address & (site.bytes - 1)) == 0) sound |= lane_bit(lane);
  }
  const int first = first_lane(lanes);
  if (has_lane(sound, first)) {
    kLearn(warp, site, sound, pattern);
    return true;
  }
  lanes &= ~lane_bit(first);
  if (area.region != Place::kUnknown)
    tell(warp, Topic::accesses, &Observer::strays, warp.number, first,
         Place{int64_t(address_of(warp, site, first) - area.address), area.region});
  report_fault(warp, site, first, area, address_of(warp, site, first));
  return false;
}

}  // namespace

uint64_t address_of(const Warp& warp, const MemorySite& site, int lane) {
  const uint64_t address = warp.get(site.address, lane) + site.offset;
  const uint64_t window = window_of(site.space);
  return window == 0 ? address : window + uint32_t(address);
}

Area area_at(const Warp& warp, uint64_t address) { return area_near(warp, address); }

bool check_bytes(const Warp& warp, const MemorySite& site, int lane, const Area& area, uint64_t address,
                 uint64_t bytes) {
  if (holds(area, address, bytes) && permits(area, site)) return true;
  MemorySite one_byte = site;
  one_byte.bytes = 1;
  const bool starts_well = holds(area, address, 1) && permits(area, site);
  report_fault(warp, one_byte, lane, area, starts_well ? area.address + area.bytes : address);
  return false;
}

Access locate(Warp& warp, int site_index, LaneMask& lanes, Space previous) {
  Context& context = *warp.context;
  const MemorySite& site = context.state.program.sites[site_index];
  AddressPattern& pattern = context.patterns[site.leader.value_or(site_index)];
  const int first = first_lane(lanes);
  const uint64_t address = address_of(warp, site, first);
  const Area area = area_near(warp, address);
  if (site.leader ? lanes != pattern.lanes : !kLiesAsBefore(warp, site.address, lanes, pattern))
    kLearn(warp, site, lanes, pattern);
  const bool is_sound = holds(area, address + pattern.lowest, site.bytes) &&
                        holds(area, address + pattern.highest, site.bytes) &&
                        ((address | pattern.odd_bits) & (site.bytes - 1)) == 0 && permits(area, site);
  if (!is_sound && !keep_sound_lanes(warp, site, area, lanes, pattern)) [[unlikely]]
    return {};
  lanes &= ~pattern.lanes;

  const Access access{&site,
                      area,
                      warp.number,
                      pattern.lanes,
                      int64_t(address - area.address),
                      &pattern,
                      pattern.is_contiguous && area.lane_stride == 0,
                      area.space != previous,
                      site.kind == Kind::store && !site.is_asynchronous ? context.staged.data() : nullptr,
                      warp.frame};
  if (site.is_strong && !site.only_contributes && area.space == Space::global) context.observe_order();
  // A kernel that can free memory may have done so by the next time.
  if (is_sound && previous == Space::generic && !context.state.program.allocates)
    context.routes[site_index].remember(warp, access);
  tell_of_access(warp, access);
  return access;
}

const std::byte* peek(const Warp& warp, int lane, uint64_t address, size_t bytes) {
  const Area area = area_near(warp, address);
  return holds(area, address, bytes) ? area.data + (address - area.address) + lane * area.lane_stride : nullptr;
}

void tell_of_printing(const Warp& warp, int lane, int instruction, uint64_t address, int bytes) {
  const Area area = area_near(warp, address);
  if (holds(area, address, bytes))
    tell(warp, Topic::accesses, &Observer::prints, warp.number, lane, instruction,
         Place{int64_t(address - area.address), area.region}, bytes);
}

}  // namespace warploom::exec
