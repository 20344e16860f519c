#include <algorithm>
#include <array>

#include "app/run/figures.h"

namespace warploom::app {
namespace {

// Each id is "label." and a figure's name, or the part of one that stands before a dot.
constexpr std::array kLabels{"label.measured"_id,
                             "label.tile"_id,
                             "label.beneath"_id,
                             "label.cycles"_id,
                             "label.probed_cycles"_id,
                             "label.probed_cycles_fewest"_id,
                             "label.probed_cycles_most"_id,
                             "label.flop"_id,
                             "label.gflop_per_second"_id,
                             "label.flop_per_l2_byte"_id,
                             "label.flop_per_dram_byte"_id,
                             "label.microseconds"_id,
                             "label.gb_per_second"_id,
                             "label.registers_per_thread"_id,
                             "label.blocks"_id,
                             "label.warps"_id,
                             "label.threads"_id,
                             "label.threads_per_tile_block"_id,
                             "label.printed_lines"_id,
                             "label.local_bytes"_id,
                             "label.sms_used"_id,
                             "label.blocks_per_sm"_id,
                             "label.occupancy"_id,
                             "label.achieved_occupancy"_id,
                             "label.warp_instructions"_id,
                             "label.thread_instructions"_id,
                             "label.divergent_branches"_id,
                             "label.predicated_branches"_id,
                             "label.global_load_requests"_id,
                             "label.global_load_sectors"_id,
                             "label.global_load_ideal_sectors"_id,
                             "label.global_store_requests"_id,
                             "label.global_store_sectors"_id,
                             "label.global_store_ideal_sectors"_id,
                             "label.global_atomic_requests"_id,
                             "label.shared_load_requests"_id,
                             "label.shared_load_wavefronts"_id,
                             "label.shared_load_ideal_wavefronts"_id,
                             "label.shared_store_requests"_id,
                             "label.shared_store_wavefronts"_id,
                             "label.shared_store_ideal_wavefronts"_id,
                             "label.shared_bank_conflicts"_id,
                             "label.bulk_requests"_id,
                             "label.bulk_sectors"_id,
                             "label.async_shared_requests"_id,
                             "label.async_shared_wavefronts"_id,
                             "label.constant_requests"_id,
                             "label.constant_passes"_id,
                             "label.tile_loads"_id,
                             "label.load_bytes"_id,
                             "label.load_sectors"_id,
                             "label.tile_stores"_id,
                             "label.store_bytes"_id,
                             "label.store_sectors"_id};

}  // namespace

Message label_of_figure(std::string_view name) {
  if (const size_t dot = name.find('.'); dot != std::string_view::npos)
    return {"figures.of_side"_id,
            {{"side", label_of_figure(name.substr(0, dot))}, {"figure", label_of_figure(name.substr(dot + 1))}}};
  const auto* label = std::ranges::find(kLabels, fmt::format("label.{}", name), &MessageId::name);
  return label == kLabels.end() ? Message::as_is(name) : *label;
}

}  // namespace warploom::app
