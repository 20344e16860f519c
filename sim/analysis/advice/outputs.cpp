// Why only the start of an output was written. Often that is as it should be, as after a reduction.
#include <algorithm>
#include <ranges>

#include "sim/analysis/advice/adviser.h"
#include "sim/core/bytes.h"

namespace warploom::analysis {
namespace {

// A buffer that is never read, and written from its start without a gap.
struct Output {
  const Region& region;
  uint64_t written_bytes = 0;
  uint64_t stored_bytes = 0;  // more than that, if some were written twice
  Origin index;

  uint64_t written() const { return written_bytes / region.element_bytes; }
  uint64_t count() const { return region.bytes / region.element_bytes; }
};

Output output_of(Adviser& adviser, const Region& region, uint64_t written_bytes) {
  Output output{region, written_bytes};
  for (const int i : adviser.accesses_to(ptx::Space::global)) {
    if (adviser.example_of(i).region != &region - adviser.trace.regions.data()) continue;
    output.stored_bytes += adviser.trace.totals[i].lanes * adviser.use_of(i).bytes;
    output.index.add(adviser.origin_of(i));
  }
  return output;
}

bool is_an_argument(const Adviser& adviser, uint64_t number) {
  const std::string& bytes = adviser.launch.parameters;
  for (size_t at = 0; at + sizeof(uint32_t) <= bytes.size(); at += sizeof(uint32_t)) {
    if (read_as<uint32_t>(&bytes[at]) == number) return true;
  }
  return false;
}

// Threads that work together have fewer results than there are threads.
bool threads_cooperate(const Kernel& kernel) {
  bool cooperate = false;
  kernel.flow.for_each_instruction([&](int i) {
    const ptx::Control control = ptx::control_of(kernel.instruction(i));
    cooperate |= control == ptx::Control::barrier || control == ptx::Control::warp_sync;
  });
  return cooperate;
}

// Every thread wrote its share, or every row of threads wrote a row, and the buffer goes on.
bool used_whole_grid(const LaunchShape& shape, const Output& output) {
  if (output.written() % (shape.grid.volume() * shape.block.volume()) == 0) return true;
  const uint64_t rows = uint64_t{shape.grid.y} * shape.block.y;
  return rows > 1 && output.written() % rows == 0 && output.count() % (output.written() / rows) == 0;
}

Message cause_of_overlap(const LaunchShape& shape, const Output& output) {
  for (const int axis : {0, 1, 2}) {
    if (shape.grid[axis] > 1 && !output.index.block[axis])
      return Message("outputs.no_block_index"_id).with({"axis", std::string_view("xyz").substr(axis, 1)});
  }
  return "outputs.overlap"_id;
}

// Empty unless the evidence points to a mistake.
Message cause_of_shortfall(const Adviser& adviser, const Output& output) {
  const LaunchShape& shape = adviser.trace.shape;
  const Origin& index = output.index;
  if (index.thread.none() || index.is_tangled || index.is_loaded) return {};
  if (output.written() == 1 && shape.block.volume() > 1) return {};
  if (output.stored_bytes >= 2 * output.written_bytes) return cause_of_overlap(shape, output);
  const bool was_told_to_stop = is_an_argument(adviser, output.written()) && !is_an_argument(adviser, output.count());
  if (was_told_to_stop || index.has_grid_size) return {};
  if (used_whole_grid(shape, output)) return index.block.any() ? "advice.grid_too_small"_id : "outputs.one_block"_id;
  const uint64_t threads = shape.grid.volume() * shape.block.volume();
  if (output.written() > threads || output.written() == shape.grid.volume() || threads_cooperate(adviser.kernel))
    return {};
  return Message("outputs.stopped"_id).with({"threads", threads});
}

}  // namespace

void advise_on_outputs(Adviser& adviser) {
  constexpr double kBeforeAllOtherAdvice = 1e18;
  // The device's allocations come after the block's own memory.
  const auto is_own = [](const Region& it) { return it.space == ptx::Space::local || it.space == ptx::Space::shared; };
  size_t allocation = 0;
  for (const Region& region : adviser.trace.regions | std::views::drop_while(is_own)) {
    const Touched& touched = adviser.footprint->of(allocation++);
    const uint64_t end = touched.written.end();
    if (end < uint64_t(region.element_bytes) || end == region.bytes) continue;
    if (touched.read.end() > 0 || touched.written.size() != end) continue;
    const Output output = output_of(adviser, region, end);
    const Message cause = cause_of_shortfall(adviser, output);
    if (cause.empty()) continue;
    Finding& finding = adviser.warn(
        FindingKind::unwritten_output, kBeforeAllOtherAdvice,
        cause.with({"written", output.written()}).with({"count", output.count()}).with({"buffer", region.title()}));
    finding.buffer = region.name;
    finding.index = output.written();
  }
}

}  // namespace warploom::analysis
