#include "sim/exec/compiled/stretches.h"

#include "sim/exec/memory.h"
#include "sim/exec/segments.h"

namespace warploom::exec {
namespace {

// The code that suits a stretch's requests, and where it will find their values.
class Supply {
 public:
  explicit Supply(LaneMask lanes) : circumstances_(lanes) {}

  void add(const Access& first) {
    const auto& pattern = static_cast<const AddressPattern&>(*first.spread);
    const bool is_in_runs = pattern.is_in_runs && static_cast<const MemorySite*>(first.site)->elements == 1;
    const Feed::Lie lie = pattern.is_in_repeats ? Feed::repeats : is_in_runs ? Feed::runs : Feed::scattered;
    circumstances_.set(count_, lie);
    Feed& feed = feeds_[count_++];
    feed.distances = pattern.short_distances.data();
    for (size_t i = 0; i < feed.starts.size(); ++i)
      feed.starts[i] =
          first.area.data + first.origin + (lie == Feed::scattered ? 0 : pattern.distances[i * kLanesAtOnce]);
  }

  MachineCode::Function function_for(const Warp& warp, const Stretch& stretch) const {
    return warp.context->hot_code->function_for(stretch, circumstances_);
  }
  const Feed* feeds() const { return feeds_.data(); }

 private:
  Circumstances circumstances_;
  size_t count_ = 0;
  std::array<Feed, Circumstances::kMostBatches> feeds_;
};

// Whether each load goes the way that it went last time, and to the same array as the rest of its batch.
bool retrace_all(Warp& warp, const Stretch& stretch, LaneMask lanes) {
  std::vector<Route>& routes = warp.context->routes;
  return std::ranges::all_of(stretch.loads, [&](const Stretch::Load& load) {
    const Access* access = routes[load.site].retrace(warp, lanes);
    return access != nullptr && access->area.lane_stride == 0 && access->end() - access->first() <= INT32_MAX &&
           access->area.data == routes[stretch.batches[load.batch].sites.front()].last().area.data;
  });
}

// An observer wants to follow the warp from this load on. It has heard of all the loads so far.
const Op* catch_up_to(const Op* last, Warp& warp, const Stretch& stretch, LaneMask lanes) {
  const auto listeners = std::exchange(warp.block->audience.of_topic, {});
  for (const Op* op = stretch.first; op <= last; ++op) run_op(warp, *op, lanes);
  warp.block->audience.of_topic = listeners;
  return last + 1;
}

const Op* run_and_tell(Warp& warp, const Stretch& stretch, LaneMask lanes) {
  Context& context = *warp.context;
  if (!retrace_all(warp, stretch, lanes)) return stretch.first;
  Supply supply(lanes);
  for (const Batch& batch : stretch.batches) supply.add(context.routes[batch.sites.front()].last());
  const MachineCode::Function function = supply.function_for(warp, stretch);
  if (function == nullptr) return stretch.first;
  for (const Stretch::Load& load : stretch.loads) {
    tell_of_access(warp, context.routes[load.site].last());
    if (*warp.followers != 0) return catch_up_to(load.op, warp, stretch, lanes);
  }
  for (const Batch& batch : stretch.batches) {
    std::unique_ptr<Habit>& habit = context.habits[batch.sites.front()];
    if (!habit) habit = std::make_unique<Habit>(context.state.program, batch);
    habit->learn(warp);
  }
  function(warp.banks.data(), lanes, supply.feeds());
  return stretch.end;
}

const auto kRunAndTell = Vectorised<&run_and_tell>::best();

const Op* run_by_habit(Warp& warp, const Stretch& stretch, LaneMask lanes) {
  const Context& context = *warp.context;
  Supply supply(lanes);
  for (const Batch& batch : stretch.batches) {
    Habit* habit = context.habits[batch.sites.front()].get();
    const Access* first = habit == nullptr ? nullptr : habit->recognise(warp, lanes, context.round);
    if (first == nullptr) return kRunAndTell(warp, stretch, lanes);
    supply.add(*first);
  }
  const MachineCode::Function function = supply.function_for(warp, stretch);
  if (function == nullptr) return stretch.first;
  for (const Batch& batch : stretch.batches) context.habits[batch.sites.front()]->count();
  function(warp.banks.data(), lanes, supply.feeds());
  return stretch.end;
}

}  // namespace

// Code is compiled only for a host that has wide vectors.
const Op* run_stretch(Warp& warp, const Stretch& stretch, LaneMask lanes) {
  if (!stretch.loads.empty()) return Vectorised<&run_by_habit>::wide(warp, stretch, lanes);
  const MachineCode::Function function = warp.context->hot_code->function_for(stretch, Circumstances(lanes));
  if (function == nullptr) return stretch.first;
  function(warp.banks.data(), lanes, nullptr);
  return stretch.end;
}

}  // namespace warploom::exec
