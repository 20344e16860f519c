#include "sim/analysis/advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "sim/analysis/counters.h"

namespace warploom::analysis {
namespace {

// Below these, a cure would not be worth its trouble.
constexpr double kExcess = 1.3;
constexpr double kLostShare = 0.15;
constexpr double kIssuesInACycle = 4;

Finding warning(const Kernel& kernel, FindingKind kind, ptx::SourceLine where, double cost, Message message) {
  return {.kind = kind,
          .severity = Severity::warning,
          .file = kernel.module->files.at(where.file),
          .line = where.line,
          .message = std::move(message),
          .cost = cost};
}

double mean(uint64_t total, uint64_t requests) { return double(total) / double(requests); }

void advise_on_access(const Kernel& kernel, ptx::SourceLine line, MessageId access, const Totals& it,
                      std::vector<Finding>& findings) {
  // Two rows of a block that each share one element take two sectors, and nothing better is to be had.
  if (double(it.sectors) > kExcess * double(it.ideal_sectors) && it.sectors > 2 * it.global_requests) {
    findings.push_back(warning(kernel, FindingKind::wasted_sectors, line, double(it.sectors - it.ideal_sectors),
                               {"advice.wasted_sectors"_id,
                                {{"access", access},
                                 {"actual", mean(it.sectors, it.global_requests)},
                                 {"ideal", mean(it.ideal_sectors, it.global_requests)}}}));
  }
  if (double(it.wavefronts) > kExcess * double(it.ideal_wavefronts)) {
    findings.push_back(warning(kernel, FindingKind::bank_conflicts, line, double(it.wavefronts - it.ideal_wavefronts),
                               {"advice.bank_conflicts"_id,
                                {{"access", access},
                                 {"actual", mean(it.wavefronts, it.shared_requests)},
                                 {"ideal", mean(it.ideal_wavefronts, it.shared_requests)}}}));
  }
  if (double(it.constant_passes) > kExcess * double(it.constant_requests)) {
    findings.push_back(
        warning(kernel, FindingKind::constant_passes, line, double(it.constant_passes - it.constant_requests),
                {"advice.constant_passes"_id, {{"actual", mean(it.constant_passes, it.constant_requests)}}}));
  }
}

void advise_on_divergence(const Kernel& kernel, Trace& trace) {
  const auto all = double(counters_of(kernel, trace)->warp_instructions);
  std::map<ptx::SourceLine, double> lost_by_line;
  for (const auto& [branch, lost] : divergence_costs(kernel, trace)) {
    if (!kernel.lowering[branch].predicated) lost_by_line[kernel.instruction(branch).source] += lost;
  }
  for (const auto& [line, lost] : lost_by_line) {
    if (lost < kLostShare * all) continue;
    trace.findings.push_back(warning(kernel, FindingKind::divergence, line, lost / kIssuesInACycle,
                                     {"advice.divergence"_id, {{"percent", 100 * lost / all}}}));
  }
}

void advise_on_launch(const Kernel& kernel, Trace& trace) {
  const ptx::SourceLine start = kernel.instruction(kernel.entry().first).source;
  const auto all = double(counters_of(kernel, trace)->warp_instructions);
  const uint64_t threads = trace.shape.block.volume();
  if (const uint64_t idle = round_up(threads, kWarpSize) - threads; idle > 0) {
    trace.findings.push_back(warning(kernel, FindingKind::partial_warp, start,
                                     all * double(idle) / double(threads + idle) / kIssuesInACycle,
                                     {"advice.partial_warp"_id, {{"threads", threads}, {"idle", idle}}}));
  }
  if (kernel.lowering.spills) {
    trace.findings.push_back(
        warning(kernel, FindingKind::spills, start,
                double(trace.totals[kernel.entry().first].executions) * kernel.code.local_bytes / 2,
                {"advice.spills"_id, {{"registers", kernel.code.registers}}}));
  }
}

// A buffer that is never read, and written from its start without a gap, is an output.
void advise_on_outputs(const Kernel& kernel, const checks::Footprint& footprint, Trace& trace) {
  // The device's allocations come after the block's own memory.
  const auto is_own = [](const Region& it) { return it.space == ptx::Space::local || it.space == ptx::Space::shared; };
  size_t allocation = 0;
  for (const Region& region : trace.regions | std::views::drop_while(is_own)) {
    const Touched& touched = footprint.of(allocation++);
    const uint64_t end = touched.written.end();
    if (end == 0 || end == region.bytes || touched.read.end() > 0 || touched.written.size() != end) continue;
    Finding& finding = trace.findings.emplace_back(warning(kernel, FindingKind::unwritten_output,
                                                           kernel.instruction(kernel.entry().first).source, 1e18,
                                                           {"advice.grid_too_small"_id,
                                                            {{"written", end / region.element_bytes},
                                                             {"count", region.bytes / region.element_bytes},
                                                             {"buffer", region.title()}}}));
    finding.buffer = region.name;
    finding.index = end / region.element_bytes;
  }
}

}  // namespace

// A segment's idle lanes are charged to the last branch that split before it, or to the one that
// ends its loop.
std::map<int, double> divergence_costs(const Kernel& kernel, const Trace& trace) {
  const ptx::Flow& flow = kernel.flow;
  std::vector<int> order(flow.segments.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int segment) { return flow.nest.rank[segment]; });
  const auto splits = [&](int segment) { return trace.totals[flow.segments[segment].last()].splits > 0; };
  std::map<int, int> exit_of_loop;
  for (const int segment : order) {
    const int loop = flow.nest.loop_of[segment];
    const auto leaves = [&](int next) { return !flow.nest.contains(loop, next); };
    if (loop != LoopNest::kNone && splits(segment) && std::ranges::any_of(flow.successors[segment], leaves))
      exit_of_loop[loop] = segment;
  }

  const double whole_warp = double(trace.shape.block.volume()) / trace.shape.warps_per_block();
  std::map<int, double> costs;
  int blamed = -1;
  for (const int segment : order) {
    const auto [first, end] = flow.segments[segment];
    const int loop = flow.nest.loop_of[segment];
    if (exit_of_loop.contains(loop) && flow.nest.loops[loop].header == segment) blamed = exit_of_loop[loop];
    const double idle = double(trace.totals[first].executions) * whole_warp - double(trace.totals[first].lanes);
    if (blamed >= 0) costs[flow.segments[blamed].last()] += std::max(idle, 0.0) * (end - first) / kWarpSize;
    if (splits(segment)) blamed = segment;
  }
  return costs;
}

void advise(const Kernel& kernel, const checks::Footprint* footprint, Trace& trace) {
  for (const auto& [line, counters] : counters_by_line(kernel, trace)) {
    advise_on_access(kernel, line, "advice.load"_id, counters.loads, trace.findings);
    advise_on_access(kernel, line, "advice.store"_id, counters.stores, trace.findings);
  }
  advise_on_divergence(kernel, trace);
  advise_on_launch(kernel, trace);
  if (footprint != nullptr) advise_on_outputs(kernel, *footprint, trace);
}

}  // namespace warploom::analysis
