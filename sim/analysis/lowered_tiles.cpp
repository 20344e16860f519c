#include "sim/analysis/lowered_tiles.h"

#include <algorithm>
#include <set>

#include "sim/analysis/copies.h"
#include "sim/analysis/owners.h"
#include "sim/costs/flops.h"
#include "sim/ptx/roles.h"

namespace warploom::analysis {
namespace {

using PartKind = LoweredPart::Kind;

class PartFinder {
 public:
  PartFinder(const Kernel& kernel, const Trace& threads, const BlockDetail& block)
      : kernel_(kernel), threads_(threads), block_(block) {}

  void find_moves(const std::set<int64_t>& offsets, int region, bool is_load) {
    const End end = is_load ? End::from : End::to;
    for (const AsyncEvent& copy : block_.operations) {
      const auto is_in_tile = [&](const ByteRun& run) {
        return offsets.lower_bound(run.offset) != offsets.lower_bound(run.offset + run.bytes);
      };
      if (place_of(copy, end).region == region && std::ranges::any_of(runs_of(threads_, block_, copy, end), is_in_tile))
        add(PartKind::copy, copy.warp, copy.event);
    }
    const auto is_in_tile = [&](const Place& it) { return it.region == region && offsets.contains(it.offset); };
    for (int warp = 0; warp < std::ssize(block_.warps); ++warp) {
      const WarpDetail& detail = block_.warps[warp];
      for (int i = 0; i < std::ssize(detail.events); ++i) {
        if (detail.events[i].places == Event::kNone || instruction_at(warp, i).is(ptx::Opcode::cp)) continue;
        const auto use = ptx::memory_use_of(instruction_at(warp, i));
        if (use && (use->kind == ptx::MemoryUse::Kind::load) == is_load &&
            std::ranges::any_of(detail.places[detail.events[i].places], is_in_tile))
          add(PartKind::access, warp, i);
      }
    }
  }

  // Without tensor cores, a multiply becomes the multiply-adds of its line.
  void find_products(int line, size_t which, size_t multiplies) {
    for (int warp = 0; warp < std::ssize(block_.warps); ++warp) {
      std::vector<int> events;
      for (int i = 0; i < std::ssize(block_.warps[warp].events); ++i) {
        if (instruction_at(warp, i).source.line == line && costs::flops_of(instruction_at(warp, i)).per_lane > 1)
          events.push_back(i);
      }
      for (size_t i = events.size() * which / multiplies; i < events.size() * (which + 1) / multiplies; ++i)
        add(PartKind::product, warp, events[i]);
    }
  }

  std::vector<LoweredPart> parts;

 private:
  const ptx::Instruction& instruction_at(int warp, int event) const {
    return kernel_.instruction(block_.warps[warp].events[event].instruction);
  }

  void add(PartKind kind, int warp, int event) {
    const std::string spelling = kernel_.module->spelling(block_.warps[warp].events[event].instruction);
    auto part = std::ranges::find(parts, spelling, &LoweredPart::spelling);
    if (part == parts.end()) part = parts.insert(part, {kind, spelling, 0, warp, event});
    ++part->count;
  }

  const Kernel& kernel_;
  const Trace& threads_;
  const BlockDetail& block_;
};

}  // namespace

std::vector<LoweredPart> parts_of(const Trace& tiles, const BlockDetail& tile_block, int event, const Kernel& kernel,
                                  const Trace& threads) {
  const BlockDetail* block = threads.detail_of(tile_block.block);
  if (block == nullptr) return {};
  const std::vector<TileEvent>& all = tile_block.tile_events;
  const TileEvent& operation = all[event];
  PartFinder finder(kernel, threads, *block);
  const auto is_alike = [&](const TileEvent& it) {
    return it.line == operation.line && it.operation.starts_with("mma");
  };
  // Of a block that was cut short, the share of each multiply is not known.
  if (is_alike(operation) && block->complete && tile_block.complete)
    finder.find_products(operation.line, std::count_if(all.begin(), all.begin() + event, is_alike),
                         std::ranges::count_if(all, is_alike));

  std::map<int, std::set<int64_t>> offsets;  // by region
  for (const Place& place : operation.places) {
    if (place.region != Place::kUnknown) offsets[place.region].insert(place.offset);
  }
  for (const auto& [region, in_region] : offsets) {
    if (const int same = region_named(threads, tiles.regions[region].name); same != Place::kUnknown)
      finder.find_moves(in_region, same, operation.kind == TileEvent::Kind::load);
  }
  return std::move(finder.parts);
}

}  // namespace warploom::analysis
