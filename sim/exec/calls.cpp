#include "sim/exec/calls.h"

#include <cstring>
#include <ranges>

#include "sim/exec/paths.h"

namespace warploom::exec {
namespace {

constexpr int kDeepestCall = 4096;

void copy_parts(std::byte* to_frame, const std::vector<FramePart>& to, const std::byte* from_frame,
                const std::vector<FramePart>& from) {
  for (size_t i = 0; i < std::min(to.size(), from.size()); ++i) {
    std::memcpy(to_frame + to[i].offset, from_frame + from[i].offset, std::min(to[i].bytes, from[i].bytes));
  }
}

const FunctionCode* function_at(const Program& program, uint64_t address) {
  const uint64_t index = (address - function_address(0)) / (function_address(1) - function_address(0));
  const bool exists = index < program.functions.size() && address == function_address(int(index));
  return exists && program.functions[index].entry.segment > 0 ? &program.functions[index] : nullptr;
}

// The driver makes room for all the calls that it can count beforehand. Only recursion needs more.
void require_stack(Context& context, const Culprit& culprit, const Path& path, const FunctionCode& caller,
                   const FunctionCode& callee) {
  const LaunchState& state = context.state;
  const uint64_t limit = std::max<uint64_t>(state.device.stack_bytes, state.kernel.code.local_bytes);
  if (state.program.is_recursive && path.stack + caller.stack_bytes + callee.stack_bytes > limit)
    context.stop(FindingKind::stack_overflow, culprit,
                 {"stop.stack_limit"_id, {{"depth", path.depth + 1}, {"each", callee.stack_bytes}, {"limit", limit}}});
  if (path.depth < kDeepestCall && path.frame + caller.frame_bytes + callee.frame_bytes <= state.program.local_bytes)
    return;
  if (callee.stack_bytes > 0)
    context.stop(FindingKind::limit, culprit, {"stop.too_deep_for_us"_id, {{"depth", path.depth}}});
  context.stop(FindingKind::stack_overflow, culprit, {"stop.stack"_id, {{"depth", path.depth}}});
}

// What a path has learnt of its loop. One that may be waiting for another thread must still know it after a call, as
// under -G even an atomic is, or it would never give way.
struct LoopMemory {
  uint32_t turns = 0;
  Polling polling;
  Repetition repetition;
};
using LoopWords = std::array<uint64_t, sizeof(LoopMemory) / sizeof(uint64_t)>;

bool is_in_polling_loop(const Warp& warp, int segment) {
  const ptx::Flow& flow = warp.context->state.kernel.flow;
  return flow.nest.loop_of[segment] != LoopNest::kNone && flow.loop_polls[flow.nest.loop_of[segment]];
}

}  // namespace

void call_function(Warp& warp, const Path& path) {
  Context& context = *warp.context;
  const Program& program = context.state.program;
  const SegmentCode& site = program.segments[path.at.segment];
  const FunctionCode& caller = program.functions[site.function];
  warp.stacks.resize(kWarpSize);
  for (const int lane : LanesOf(path.lanes)) {
    const FunctionCode* callee = function_at(program, warp.get(site.selector, lane));
    const Culprit culprit = Context::culprit(warp, site.last, lane);
    if (callee == nullptr) context.stop(FindingKind::out_of_bounds, culprit, "address.not_a_function"_id);
    const uint32_t frame = path.frame + caller.frame_bytes;
    require_stack(context, culprit, path, caller, *callee);

    std::byte* local = warp.local + lane * program.local_bytes;
    copy_parts(local + frame, callee->parameters, local + path.frame, site.arguments);
    tell(warp, Topic::accesses, &Observer::takes_frame, warp.number, lane, Extent{frame, frame + callee->frame_bytes},
         false);
    for (const auto [offset, bytes] : callee->parameters)
      tell(warp, Topic::accesses, &Observer::takes_frame, warp.number, lane,
           Extent{frame + offset, frame + offset + bytes}, true);
    for (const Slot slot : caller.saved) warp.stacks[lane].push_back(warp.get(slot, lane));
    if (is_in_polling_loop(warp, path.at.segment)) {
      const LoopMemory loop{path.turns, path.polling, path.repetition};
      std::ranges::copy(read_as<LoopWords>(&loop), std::back_inserter(warp.stacks[lane]));
    }
    warp.stacks[lane].push_back(path.at.segment);
    park(warp, {.at = callee->entry,
                .lanes = lane_bit(lane),
                .depth = path.depth + 1,
                .frame = frame,
                .stack = path.stack + caller.stack_bytes});
  }
}

void leave_function(Warp& warp, const Path& path) {
  const Program& program = warp.context->state.program;
  const FunctionCode& callee = program.functions[program.segments[path.at.segment].function];
  for (const int lane : LanesOf(path.lanes)) {
    const auto pop = [&stack = warp.stacks[lane]] {
      const uint64_t top = stack.back();
      stack.pop_back();
      return top;
    };
    const auto segment = int(pop());
    const SegmentCode& site = program.segments[segment];
    LoopWords words{};
    if (is_in_polling_loop(warp, segment)) std::ranges::generate(std::views::reverse(words), pop);
    const auto loop = read_as<LoopMemory>(words.data());
    const FunctionCode& caller = program.functions[site.function];
    for (size_t i = caller.saved.size(); i-- > 0;) warp.set(caller.saved[i], lane, pop());
    const uint32_t frame = path.frame - caller.frame_bytes;
    std::byte* local = warp.local + lane * program.local_bytes;
    copy_parts(local + frame, site.results, local + path.frame, callee.results);
    park(warp, {.at = site.next,
                .lanes = lane_bit(lane),
                .depth = path.depth - 1,
                .frame = frame,
                .stack = path.stack - caller.stack_bytes,
                .turns = loop.turns,
                .polling = loop.polling,
                .repetition = loop.repetition});
  }
}

}  // namespace warploom::exec
