#include "sim/analysis/lowered_tiles.h"

#include <algorithm>
#include <set>
#include <utility>

#include "sim/analysis/copies.h"
#include "sim/analysis/owners.h"
#include "sim/costs/flops.h"
#include "sim/ptx/matrices.h"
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

  // The compiler's PTX has no source lines, so the instructions are told by their kind.
  void find_products(bool by_tensor_cores, size_t which, size_t multiplies) {
    for (int warp = 0; warp < std::ssize(block_.warps); ++warp) {
      std::vector<int> events;
      for (int i = 0; i < std::ssize(block_.warps[warp].events); ++i) {
        const ptx::Instruction& it = instruction_at(warp, i);
        if (costs::flops_of(it).per_lane > 0 && ptx::matrix_form_of(it).has_value() == by_tensor_cores)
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
  // Where a cluster stands for a tile block, its first block is shown.
  const BlockDetail* block = threads.detail_of(tile_block.block * threads.shape.cluster_size());
  if (block == nullptr) return {};
  const std::vector<TileEvent>& all = tile_block.tile_events;
  const TileEvent& operation = all[event];
  PartFinder finder(kernel, threads, *block);
  const auto is_multiply = [](const TileEvent& it) { return it.operation.starts_with("mma"); };
  const auto is_alike = [&](const TileEvent& it) {
    return is_multiply(it) && it.line == operation.line && it.shape == operation.shape;
  };
  const size_t multiplies = std::ranges::count_if(all, is_multiply);
  // The share of each multiply is known only if all are alike, and the block was not cut short.
  if (is_multiply(operation) && std::cmp_equal(std::ranges::count_if(all, is_alike), multiplies) && block->complete &&
      tile_block.complete) {
    const size_t which = std::count_if(all.begin(), all.begin() + event, is_multiply);
    finder.find_products(true, which, multiplies);
    // Without tensor cores it became plain arithmetic, which that of any other operation would be among.
    if (finder.parts.empty() &&
        std::cmp_equal(std::ranges::count(all, TileEvent::Kind::compute, &TileEvent::kind), multiplies))
      finder.find_products(false, which, multiplies);
  }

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
