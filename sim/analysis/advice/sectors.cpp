// Why a request to global memory moves more sectors than it needs.
#include <algorithm>

#include "sim/analysis/advice/adviser.h"

namespace warploom::analysis {
namespace {

using costs::Example;
using costs::kSectorBytes;

// Neighbouring lanes on neighbouring elements.
struct LaneRun {
  int64_t first;
  int64_t end;
};

std::vector<LaneRun> runs_of(const Example& example) {
  std::vector<int64_t> offsets;
  for (const int lane : LanesOf(example.lanes)) offsets.push_back(example.offsets[lane]);
  std::ranges::sort(offsets);
  std::vector<LaneRun> runs;
  for (const int64_t offset : offsets) {
    if (runs.empty() || offset > runs.back().end) runs.push_back({offset, offset});
    runs.back().end = offset + example.bytes;
  }
  return runs;
}

Message cure_for_runs(Adviser& adviser, int instruction) {
  const Example& example = adviser.example_of(instruction);
  const std::vector<LaneRun> runs = runs_of(example);
  if (runs.size() > 1 && adviser.origin_of(instruction).is_lanes_data) return "sectors.gather"_id;
  int64_t if_aligned = 0;
  for (const LaneRun& run : runs) if_aligned += int64_t(divide_up(run.end - run.first, kSectorBytes));
  const auto astray = std::ranges::find_if(runs, [](const LaneRun& it) { return it.first % kSectorBytes != 0; });
  if (astray != runs.end() && double(if_aligned) <= kExcess * example.cost.ideal)
    return {"sectors.misaligned"_id, {{"bytes", astray->first % kSectorBytes}}};
  return {"sectors.short_runs"_id, {{"runs", runs.size()}}};
}

// Each row of the block uses neighbouring elements, and a warp has several such rows.
bool is_cut_by_narrow_block(Adviser& adviser, int instruction) {
  const Example& example = adviser.example_of(instruction);
  const Origin origin = adviser.origin_of(instruction);
  if (!adviser.has_narrow_block() || !origin.thread[0] || origin.is_lanes_data || runs_of(example).size() == 1)
    return false;
  bool rows_are_runs = true;
  for (const int lane : LanesOf(example.lanes & example.lanes << 1)) {
    const bool starts_row = (example.warp * kWarpSize + lane) % adviser.trace.shape.block.x == 0;
    rows_are_runs &= starts_row || std::abs(example.offsets[lane] - example.offsets[lane - 1]) <= example.bytes;
  }
  return rows_are_runs && (origin.thread[1] || origin.thread[2]);
}

// A float2 or a float4 that is moved whole is as good as one number.
bool takes_part_of_a_struct(Adviser& adviser, int instruction) {
  constexpr std::array<std::string_view, 13> kNumbers{"float",  "double",  "int",          "unsigned", "signed",
                                                      "char",   "short",   "long",         "bool",     "void",
                                                      "__half", "__half2", "__nv_bfloat16"};
  const std::vector<std::string> types = ptx::parameter_types(adviser.kernel.entry().name);
  const Origin origin = adviser.origin_of(instruction);
  const char lanes_of_vector = char('0' + adviser.kernel.instruction(instruction).vector_length());
  for (size_t i = 0; i < std::min(types.size(), origin.parameters.size()); ++i) {
    if (!origin.parameters[i] || types[i].find('*') == std::string::npos) continue;
    const std::string name = types[i].substr(0, types[i].find_first_of(" *"));
    const bool is_whole_vector =
        name.ends_with(lanes_of_vector) || (name.ends_with('4') && adviser.use_of(instruction).bytes == 16);
    if (std::ranges::count(kNumbers, name) == 0 && !is_whole_vector) return true;
  }
  return false;
}

// The thread in the next row of the block takes the next element.
bool rows_of_block_are_neighbours(const Adviser& adviser, int instruction) {
  const Example& first = adviser.example_of(instruction);
  const int below = first.warp * kWarpSize + std::countr_zero(first.lanes) + int(adviser.trace.shape.block.x);
  const std::vector<Example>& all = adviser.examples.of(instruction);
  const auto other = std::ranges::find_if(all, [&](const Example& it) {
    return it.block == first.block && it.warp == below / kWarpSize && has_lane(it.lanes, below % kWarpSize);
  });
  return other != all.end() && std::abs(other->offsets[below % kWarpSize] - first.first_offset()) == first.bytes;
}

// Empty unless the block has rows, and would do better with x and y exchanged.
Message cure_for_axes(Adviser& adviser, int instruction) {
  const Origin origin = adviser.origin_of(instruction);
  if (adviser.trace.shape.block.y == 1 || !origin.thread[0] || origin.is_lanes_data) return {};
  if (origin.thread[1] && !rows_of_block_are_neighbours(adviser, instruction)) return {};
  const auto suffers_from_swap = [&](int other) {
    const Origin::Axes axes = adviser.origin_of(other).thread;
    return axes[0] && axes[1] && usual_step(adviser.example_of(other)) == adviser.example_of(other).bytes;
  };
  return std::ranges::any_of(adviser.accesses_to(ptx::Space::global), suffers_from_swap) ? "sectors.transposed"_id
                                                                                         : "sectors.swapped"_id;
}

// The whole warp would use neighbouring elements, but some lanes between the others take no part.
bool has_gaps_of_idle_lanes(const Example& example) {
  const int first = std::countr_zero(example.lanes);
  bool is_in_line = true;
  for (const int lane : LanesOf(example.lanes))
    is_in_line &= example.offsets[lane] - example.first_offset() == int64_t{lane - first} * example.bytes;
  return is_in_line && runs_of(example).size() > 1;
}

// The same thread comes back for the element beside this one.
bool walks_own_stretch(const Adviser& adviser, int instruction) {
  const Example& first = adviser.example_of(instruction);
  const auto is_beside = [&](const Example& it) {
    return it.is_by_warp_of(first) && it.region == first.region &&
           std::abs(it.first_offset() - first.first_offset()) == first.bytes;
  };
  return std::ranges::any_of(adviser.accesses_to(ptx::Space::global),
                             [&](int other) { return std::ranges::any_of(adviser.examples.of(other), is_beside); });
}

}  // namespace

Message cure_for_sectors(Adviser& adviser, int instruction) {
  constexpr int64_t kLargestStruct = 256;
  const Example& example = adviser.example_of(instruction);
  if (adviser.use_of(instruction).bytes == 0) return "sectors.matrix"_id;
  if (has_gaps_of_idle_lanes(example)) return "sectors.idle_lanes"_id;
  if (is_cut_by_narrow_block(adviser, instruction))
    return {"sectors.narrow_block"_id, {{"width", adviser.trace.shape.block.x}}};
  const std::optional<int64_t> step = usual_step(example);
  if (step == example.bytes) return cure_for_runs(adviser, instruction);
  const bool is_gather = adviser.origin_of(instruction).is_lanes_data;
  if (step && !is_gather && *step <= kLargestStruct && takes_part_of_a_struct(adviser, instruction))
    return {"sectors.structs"_id, {{"bytes", example.bytes}, {"step", *step}}};
  if (Message cure = step ? cure_for_axes(adviser, instruction) : Message(); !cure.empty()) return cure;
  if (walks_own_stretch(adviser, instruction) && (step || is_gather)) return "sectors.own_stretch"_id;
  if (is_gather) return "sectors.gather"_id;
  if (!step) return "sectors.scattered"_id;
  return {"sectors.strided"_id, {{"step", *step / adviser.use_of(instruction).bytes}}};
}

}  // namespace warploom::analysis
