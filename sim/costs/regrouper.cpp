#include "sim/costs/regrouper.h"

#include <algorithm>

#include "sim/costs/request.h"

namespace warploom::costs {
namespace {

// Past this many, a few more or fewer make no difference.
constexpr size_t kMostHeldRequests = 1 << 16;

Totals totals_of(const HeldRequest& it) {
  Totals totals;
  const bool is_load = it.site.kind == ptx::MemoryUse::Kind::load;
  count_request(totals, it.area.space, cost_of(it.area.space, it.offsets, it.lanes, it.site.machine_bytes, is_load),
                true);
  return totals;
}

}  // namespace

void Regrouping::correct(std::vector<Totals>& totals) const {
  for (const HeldRequest& it : made) totals[it.site.instruction] += totals_of(it);
  for (const HeldRequest& it : written) {
    const Totals counted = totals_of(it);
    for (const auto figure :
         {&Totals::global_requests, &Totals::sectors, &Totals::ideal_sectors, &Totals::shared_requests,
          &Totals::wavefronts, &Totals::ideal_wavefronts, &Totals::constant_requests, &Totals::constant_passes})
      totals[it.site.instruction].*figure -= counted.*figure;
  }
}

void Regrouper::block_starts(uint64_t /*block*/, size_t seat, Attention attention) {
  warps_.take(seat).resize(warps_per_block_);
  attention.listen(Topic::segments);
  attention.listen(Topic::accesses);
}

void Regrouper::block_ends() {
  for (int warp = 0; warp < warps_per_block_; ++warp) end_run(warp);
}

void Regrouper::segment_starts(int warp, int segment, LaneMask lanes) {
  Run& run = (*warps_)[warp];
  const int loop = loops_.of_segment[segment];
  if (loop != run.loop) end_run(warp);
  if (loop == UnrolledLoops::kNone || loops_.all[loop].header != segment) return;
  const bool all_made_a_pass = int(run.turns.size()) == loops_.all[loop].versions.front().turns &&
                               run.turns.back().lanes == run.turns.front().lanes && lanes == run.turns.front().lanes;
  if (all_made_a_pass || run.requests.size() > kMostHeldRequests) {
    run.turns.clear();
    run.requests.clear();
  }
  run.loop = loop;
  run.turns.push_back({lanes, run.requests.size()});
}

void Regrouper::accesses(const Access& access) {
  Run& run = (*warps_)[access.warp];
  if (run.turns.empty() || !access.reaches_machine()) return;
  run.requests.push_back({*access.site, access.area, access.lanes, access.offsets()});
  // A request that is in several parts was counted as one, and is left so.
  if (!access.starts_request) run.turns.front().lanes = 0;
}

void Regrouper::hold(int warp, const HeldRequest& request) {
  if (Run& run = (*warps_)[warp]; !run.turns.empty()) run.requests.push_back(request);
}

// The lanes each make their next turn, together.
void Regrouper::add_turn(const Run& run, LaneMask lanes, Lanes<size_t>& next_turn, std::vector<HeldRequest>& made) {
  const size_t first_made = made.size();
  for (const int lane : LanesOf(lanes)) {
    const size_t turn = next_turn[lane]++;
    const size_t end = turn + 1 < run.turns.size() ? run.turns[turn + 1].first_request : run.requests.size();
    for (size_t i = run.turns[turn].first_request; i < end; ++i) {
      const HeldRequest& written = run.requests[i];
      if (!has_lane(written.lanes, lane)) continue;
      const auto found = std::find_if(made.begin() + ptrdiff_t(first_made), made.end(), [&](const HeldRequest& it) {
        return it.site.instruction == written.site.instruction && it.area.region == written.area.region;
      });
      HeldRequest& request = found != made.end() ? *found : made.emplace_back(written.site, written.area);
      request.lanes |= lane_bit(lane);
      request.offsets[lane] = written.offsets[lane];
    }
  }
}

void Regrouper::end_run(int warp) {
  Run& run = (*warps_)[warp];
  if (!run.turns.empty() && run.turns.front().lanes != 0 && run.turns.front().lanes != run.turns.back().lanes) {
    Lanes<size_t> turns{};
    for (size_t turn = 0; turn < run.turns.size(); ++turn) {
      for (const int lane : LanesOf(run.turns[turn].lanes)) turns[lane] = turn + 1;
    }
    Lanes<size_t> next_turn{};
    std::vector<HeldRequest> made;
    for (const UnrolledLoop::Version& version : loops_.all[run.loop].versions) {
      LaneMask lanes = 0;
      do {
        lanes = 0;
        for (int lane = 0; lane < kWarpSize; ++lane)
          lanes |= next_turn[lane] + version.turns <= turns[lane] ? lane_bit(lane) : 0;
        for (int turn = 0; turn < version.turns; ++turn) add_turn(run, lanes, next_turn, made);
      } while (lanes != 0 && (version.repeats || &version == &loops_.all[run.loop].versions.back()));
    }
    receive_({warp, run.requests, made});
  }
  run.loop = UnrolledLoops::kNone;
  run.turns.clear();
  run.requests.clear();
}

}  // namespace warploom::costs
