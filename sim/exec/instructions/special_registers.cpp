// The registers that tell a thread where it is.
#include "sim/exec/context.h"
#include "sim/exec/instructions/families.h"
#include "sim/kernel/own_maps.h"

namespace warploom::exec {
namespace {

const LaunchShape& shape_of(const Warp& warp) { return warp.context->state.launch.shape; }

uint64_t shared_bytes(const Warp& warp) {
  return warp.context->state.program.shared.back().offset + shape_of(warp).dynamic_shared_bytes;
}

uint64_t zero(const Warp& /*warp*/, int /*axis*/) { return 0; }

// From sm_80 on, the driver keeps this much of each block's shared memory for itself.
constexpr uint64_t kReservedSharedBytes = 1024;

// Registers that all threads of a block read alike.
const std::map<std::string_view, BlockRegister::Reader> kUniform{
    {"%ntid", [](const Warp& warp, int axis) -> uint64_t { return shape_of(warp).block[axis]; }},
    {"%ctaid", [](const Warp& warp, int axis) -> uint64_t { return warp.block->index[axis]; }},
    {"%clusterid",
     [](const Warp& warp, int axis) -> uint64_t { return warp.block->index[axis] / shape_of(warp).cluster[axis]; }},
    {"%nclusterid", [](const Warp& warp, int axis) -> uint64_t { return shape_of(warp).clusters()[axis]; }},
    {"%cluster_ctaid",
     [](const Warp& warp, int axis) -> uint64_t { return warp.block->index[axis] % shape_of(warp).cluster[axis]; }},
    {"%cluster_nctaid", [](const Warp& warp, int axis) -> uint64_t { return shape_of(warp).cluster[axis]; }},
    {"%nctaid", [](const Warp& warp, int axis) -> uint64_t { return shape_of(warp).grid[axis]; }},
    {"%nwarpid", [](const Warp& warp, int) -> uint64_t { return warp.context->state.gpu.warps_per_sm; }},
    {"%nsmid", [](const Warp& warp, int) -> uint64_t { return warp.context->state.gpu.sms; }},
    {"%gridid", [](const Warp&, int) -> uint64_t { return 1; }},
    {"%cluster_ctarank", [](const Warp& warp, int) -> uint64_t { return warp.block->rank; }},
    {"%cluster_nctarank", [](const Warp& warp, int) -> uint64_t { return shape_of(warp).cluster_size(); }},
    {"%dynamic_smem_size", [](const Warp& warp, int) -> uint64_t { return shape_of(warp).dynamic_shared_bytes; }},
    {"%total_smem_size", [](const Warp& warp, int) { return round_up(shared_bytes(warp), 128); }},
    {"%aggr_smem_size", [](const Warp& warp, int) { return shared_bytes(warp) + kReservedSharedBytes; }},
    {"%reserved_smem_offset_begin", zero},
    {"%reserved_smem_offset_cap", [](const Warp&, int) { return kReservedSharedBytes; }},
    {"%current_graph_exec", zero},
    {"%reserved_smem_offset_1",
     [](const Warp& warp, int) -> uint64_t { return warp.context->state.program.shared[0].address; }},
    {"%envreg1", [](const Warp& warp, int) -> uint64_t { return warp.context->state.grid_workspace >> 32; }},
    {"%envreg2", [](const Warp& warp, int) -> uint64_t { return warp.context->state.grid_workspace; }},
};

// The registers that say when and where the warp runs.
std::optional<Slot> clock_register(Decoder& d, std::string_view name) {
  using Hand = uint64_t (*)(Clock&, const Clock::Reader&);
  const Hand hand = name.starts_with("%clock")         ? Hand([](Clock& c, const auto& r) { return c.cycles(r); })
                    : name.starts_with("%globaltimer") ? Hand([](Clock& c, const auto& r) { return c.nanoseconds(r); })
                    : name == "%smid"                  ? Hand([](Clock& c, const auto& r) { return uint64_t(c.sm(r)); })
                    : name == "%warpid" ? Hand([](Clock& c, const auto& r) { return uint64_t(c.slot(r)); })
                                        : nullptr;
  if (hand == nullptr) return std::nullopt;
  const Slot slot = d.layout().temporary(name == "%clock64" || name == "%globaltimer" ? 8 : 4);
  d.emit([=, instruction = d.index(), shift = name.ends_with("_hi") ? 32 : 0,
          ticks = !name.ends_with("id")](Warp& warp) {
    // A loop that watches the time is not hung.
    warp.context->version += ticks;
    const uint64_t value =
        hand(*warp.context->clock, {warp.block->number, warp.number, instruction, warp.instructions}) >> shift;
    slot.lane_bytes == 8 ? warp.lanes<uint64_t>(slot).fill(value) : warp.lanes<uint32_t>(slot).fill(uint32_t(value));
  });
  return slot;
}

std::optional<Slot> lane_mask(Decoder& d, std::string_view name) {
  constexpr std::string_view kPrefix = "%lanemask_";
  if (!name.starts_with(kPrefix)) return std::nullopt;
  name.remove_prefix(kPrefix.size());
  Lanes<uint32_t> masks{};
  for (int lane = 0; lane < kWarpSize; ++lane) {
    if (name.starts_with('l')) masks[lane] |= lanes_below(lane);
    if (name.starts_with('g')) masks[lane] |= ~lanes_below(lane + 1);
    if (!name.ends_with('t')) masks[lane] |= lane_bit(lane);
  }
  return d.layout().constant(masks);
}

// Where a tile block may make its own tensor maps.
Slot own_room(Decoder& d, const OwnMaps& maps) {
  const Slot slot = d.layout().temporary(8);
  d.emit([=](Warp& warp) {
    const auto start = read_as<uint64_t>(&warp.context->state.launch.parameters[maps.parameter]);
    warp.lanes<uint64_t>(slot).fill(start + warp.block->number * maps.count * TensorMap::kBytes);
  });
  return slot;
}

Slot is_explicit_cluster(Decoder& d) {
  const Slot slot = d.layout().temporary(0);
  d.emit([=, is_needed = d.kernel().entry().needs_a_cluster](Warp& warp) {
    warp.mask(slot) =
        is_needed || warp.context->state.launch.names_a_cluster || shape_of(warp).cluster_size() > 1 ? kAllLanes : 0;
  });
  return slot;
}

}  // namespace

Slot special_register(Decoder& d, std::string_view full_name) {
  const std::string_view name = full_name.substr(0, full_name.find('.'));
  const int axis = name == full_name ? 0 : full_name.back() - 'x';
  if (name == "%laneid") return d.lane_numbers();
  if (const auto mask = lane_mask(d, name)) return *mask;
  if (const auto reading = clock_register(d, name)) return *reading;
  if (name == "%is_explicit_cluster") return is_explicit_cluster(d);
  if (const auto maps = name == "%perctamemoryoffset" ? own_maps_of(d.kernel()) : std::nullopt)
    return own_room(d, *maps);
  const auto uniform = kUniform.find(name);
  // A vector's fourth part is unused, no driver sets the other %envreg, and only a profiler starts the %pm counters.
  const bool is_unset = uniform == kUniform.end() && (name.starts_with("%envreg") || name.starts_with("%pm"));
  if (is_unset || full_name.ends_with(".w")) return d.layout().constant(0, 4);
  if (axis < 0 || axis > 2 || (name != "%tid" && uniform == kUniform.end())) {
    d.unsupported({"unsupported.special_register"_id, {{"name", full_name}}});
  }
  if (name == "%tid") return {uint32_t(axis * sizeof(Lanes<uint32_t>)), Slot::thread_index, 4, true};
  return d.layout().of_block({uniform->second, axis});
}

}  // namespace warploom::exec
