#include "sim/analysis/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "sim/core/text.h"
#include "sim/ptx/roles.h"

namespace warploom::analysis {
namespace {

constexpr double kRoundingAtMost = 0.01;  // about the last bit of the narrowest types

// The events in which one lane took part.
class LaneWalk {
 public:
  LaneWalk(const Kernel& kernel, const Trace& trace, const WarpDetail& warp, int lane)
      : kernel_(kernel), trace_(trace), warp_(warp), lane_(lane) {}

  // How often a lane tests an mbarrier is a matter of time alone, so only the last test counts.
  const Event* next() {
    const Event* event = step();
    while (event != nullptr && is_test(kernel_.instruction(event->instruction))) {
      LaneWalk ahead = *this;
      const Event* again = ahead.step();
      while (again != nullptr && is_idle(kernel_.instruction(again->instruction))) again = ahead.step();
      if (again == nullptr || again->instruction != event->instruction) break;
      at_ = ahead.at_;
      event = again;
    }
    return event;
  }

  // Empty for an address that the other side cannot be expected to have: stack frames are laid out differently.
  Message element_of(const Event& event) const {
    if (event.places == Event::kNone || !has_lane(event.executed, lane_)) return {};
    const Place& place = warp_.places[event.places][lane_];
    if (place.region == Place::kUnknown || trace_.regions[place.region].space == ptx::Space::local) return {};
    return trace_.regions[place.region].element_at(place.offset);
  }

  bool has_same_place(const Event& event, const LaneWalk& other, const Event& others) const {
    if (event.places == Event::kNone || others.places == Event::kNone) return true;
    const Place& ours = warp_.places[event.places][lane_];
    const Place& theirs = other.warp_.places[others.places][lane_];
    if (ours.region == Place::kUnknown || theirs.region == Place::kUnknown) return true;
    const Region& region = trace_.regions[ours.region];
    const Region& their_region = other.trace_.regions[theirs.region];
    if (region.space == ptx::Space::local || region.space == ptx::Space::param)
      return their_region.space == region.space;
    return ours.offset == theirs.offset && region.name == their_region.name;
  }

 private:
  static bool is_test(const ptx::Instruction& it) {
    return it.is(ptx::Opcode::mbarrier) && (it.has("try_wait") || it.has("test_wait"));
  }
  static bool is_idle(const ptx::Instruction& it) {
    return std::ranges::count(it.operands, ptx::Operand::Kind::address, &ptx::Operand::kind) == 0;
  }

  const Event* step() {
    while (at_ < warp_.events.size() && !has_lane(warp_.events[at_].active, lane_)) ++at_;
    return at_ < warp_.events.size() ? &warp_.events[at_++] : nullptr;
  }

  const Kernel& kernel_;
  const Trace& trace_;
  const WarpDetail& warp_;
  int lane_;
  size_t at_ = 0;
};

// The largest difference between sampled elements, as a share of the largest of them.
double relative_difference(const BufferSummary& a, const BufferSummary& b) {
  double largest = std::numeric_limits<double>::min();
  double difference = 0;
  for (size_t i = 0; i < std::min(a.samples.size(), b.samples.size()); ++i) {
    const double x = a.samples[i];
    const double y = b.samples[i];
    if (std::isfinite(x)) largest = std::max(largest, std::abs(x));
    if (x != y && !(std::isnan(x) && std::isnan(y)))
      difference = std::isfinite(x - y) ? std::max(difference, std::abs(x - y)) : INFINITY;
  }
  return difference / largest;
}

bool has_same_lines(std::string_view a, std::string_view b) {
  std::vector<std::string_view> ours = split(a, '\n');
  std::vector<std::string_view> theirs = split(b, '\n');
  std::ranges::sort(ours);
  std::ranges::sort(theirs);
  return ours == theirs;
}

}  // namespace

LaneComparison compare_warp(const Kernel& kernel, const Trace& simulated, const Trace& measured, uint64_t block,
                            int warp) {
  const WarpDetail* ours = simulated.detail_of(block, warp);
  const WarpDetail* theirs = measured.detail_of(block, warp);
  if (ours == nullptr || theirs == nullptr) return {};
  const bool is_whole = simulated.detail_of(block)->complete && measured.detail_of(block)->complete;
  LaneComparison result{1};
  for (const int lane : LanesOf(simulated.shape.lanes_of_warp(warp))) {
    const auto note = [&](std::optional<Difference>& first, int instruction, const Message& what) {
      if (first) return;
      const Message who("agreement.lane"_id,
                        {{"lane", lane}, {"warp", warp}, {"block", simulated.shape.grid.name_of(block)}});
      first = {block, warp, instruction, what.with({"lane", who})};
    };
    const auto line_of = [&](const Event* event) {
      return event == nullptr ? "agreement.its_end"_id
                              : Message("text.line"_id, {{"line", kernel.instruction(event->instruction).source.line}});
    };
    LaneWalk simulation(kernel, simulated, *ours, lane);
    LaneWalk gpu(kernel, measured, *theirs, lane);
    while (true) {
      const Event* a = simulation.next();
      const Event* b = gpu.next();
      if ((a == nullptr && b == nullptr) || (!is_whole && (a == nullptr || b == nullptr))) break;
      if (a == nullptr || b == nullptr || a->instruction != b->instruction) {
        note(result.path, (a != nullptr ? a : b)->instruction,
             line_of(a) == line_of(b)
                 ? Message("agreement.another_way"_id, {{"place", line_of(a)}})
                 : Message("agreement.another_place"_id, {{"simulated", line_of(a)}, {"measured", line_of(b)}}));
        break;
      }
      if (!result.address && !simulation.has_same_place(*a, gpu, *b)) {
        note(result.address, a->instruction,
             {"agreement.another_element"_id,
              {{"simulated", simulation.element_of(*a)}, {"place", line_of(a)}, {"measured", gpu.element_of(*b)}}});
      }
      // Whether lanes wait for the others just to leave is not worth a remark.
      if (!result.grouping && a->active != b->active &&
          ptx::control_of(kernel.instruction(a->instruction)) != ptx::Control::leave) {
        note(result.grouping, a->instruction,
             {"agreement.another_group"_id,
              {{"place", line_of(a)}, {"simulated", lane_count(a->active)}, {"measured", lane_count(b->active)}}});
      }
    }
  }
  return result;
}

Comparison compare(const Kernel* kernel, const Trace& simulated, const Trace& measured) {
  Comparison result{.same_printed = has_same_lines(simulated.printed, measured.printed),
                    .is_approximate = kernel == nullptr};
  result.reads_leftovers = std::ranges::count(simulated.findings, FindingKind::uninitialized, &Finding::kind) > 0;
  result.depends_on_order = std::ranges::any_of(simulated.findings, [](const Finding& it) {
    return it.kind == FindingKind::race || it.severity == Severity::error;
  });
  if (kernel != nullptr) {
    kernel->flow.for_each_instruction([&](int i) {
      const ptx::Instruction& it = kernel->instruction(i);
      const bool sums_reals = it.is(ptx::Opcode::red) && !it.types.empty() && !is_integer(it.types.back());
      result.depends_on_order |=
          simulated.totals[i].executions > 0 && (ptx::may_poll(it) || sums_reals || it.is(ptx::Opcode::activemask));
      for (const ptx::Operand& operand : it.operands) {
        result.depends_on_order |= operand.name.starts_with("%clock") || operand.name == "%smid" ||
                                   operand.name == "%warpid" || operand.name == "%globaltimer";
      }
      result.is_approximate |= it.has("approx") || it.has("full") || it.traits().is_approximate;
    });
    for (const BlockDetail& block : measured.details) {
      for (int warp = 0; warp < int(block.warps.size()); ++warp) {
        const LaneComparison one = compare_warp(*kernel, simulated, measured, block.block, warp);
        result.lanes.warps += one.warps;
        for (const auto kind : {&LaneComparison::path, &LaneComparison::address, &LaneComparison::grouping}) {
          if (!(result.lanes.*kind)) result.lanes.*kind = one.*kind;
        }
      }
    }
  }
  for (size_t i = 0; i < std::min(simulated.buffers.size(), measured.buffers.size()); ++i) {
    if (simulated.buffers[i].crc32 == measured.buffers[i].crc32) continue;
    result.differing_buffers.push_back(simulated.buffers[i].name);
    result.difference = std::max(result.difference, relative_difference(simulated.buffers[i], measured.buffers[i]));
    result.is_approximate &= result.difference < kRoundingAtMost;
  }
  return result;
}

Comparison::Verdict Comparison::verdict() const {
  const bool outputs_differ = !differing_buffers.empty() || !same_printed;
  if (lanes.path || lanes.address) return depends_on_order ? Verdict::freedom : Verdict::disagreement;
  if (outputs_differ) return depends_on_order || is_approximate ? Verdict::freedom : Verdict::disagreement;
  return lanes.grouping ? Verdict::freedom : Verdict::same;
}

Message Comparison::summary() const {
  Message why = "agreement.none"_id;
  if (is_approximate && !lanes.path && !lanes.address) why = {"agreement.last_bits"_id, {{"share", difference}}};
  if (depends_on_order) why = "agreement.order"_id;
  if (reads_leftovers) why = "agreement.leftovers"_id;

  if (const auto& first = lanes.path ? lanes.path : lanes.address) {
    const Message outputs = differing_buffers.empty() && same_printed ? "agreement.same_outputs"_id : Message();
    return sentences({outputs, {"agreement.lanes_differ"_id, {{"difference", first->message}}}, why});
  }
  if (!differing_buffers.empty())
    return sentences({{"agreement.buffers_differ"_id, {{"buffers", listed(differing_buffers)}}}, why});
  if (!same_printed) return sentences({"agreement.printed_differs"_id, why});
  if (lanes.warps == 0) return "agreement.same_outputs"_id;
  Message same("agreement.same_lanes"_id, {{"warps", lanes.warps}});
  if (!lanes.grouping) return same;
  return sentences({same, {"agreement.but_grouping"_id, {{"difference", lanes.grouping->message}}}});
}

const char* name_of(Comparison::Verdict verdict) { return std::array{"same", "freedom", "disagreement"}[int(verdict)]; }

}  // namespace warploom::analysis
