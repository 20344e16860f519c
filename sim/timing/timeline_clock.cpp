#include "sim/timing/timeline_clock.h"

#include <algorithm>
#include <cmath>

#include "sim/timing/clock_use.h"

namespace warploom::timing {
namespace {

constexpr int64_t kGuessedCyclesPerInstruction = 4;

}  // namespace

TimelineClock::TimelineClock(const Profile& gpu, const LaunchShape& shape, double start_microseconds,
                             const Timeline* earlier)
    : gpu_(gpu), shape_(shape), start_cycle_(std::llround(start_microseconds * gpu.clock_mhz)), earlier_(earlier) {}

// A block that was not timed takes after one that was, some waves later.
void TimelineClock::block_starts(uint64_t block, size_t seat, Attention attention) {
  attention.listen(Topic::segments);
  BlockState& state = block_.take(seat) = {block, std::vector<WarpState>(shape_.warps_per_block())};
  if (earlier_ == nullptr) return;
  const auto own = earlier_->blocks.find(block);
  const auto& [like, warps] =
      own != earlier_->blocks.end() ? *own : *earlier_->blocks.lower_bound(block % earlier_->blocks.size());
  const int64_t waves_later = int64_t(block / earlier_->blocks_in_wave) -
                              (warps.front().readings.empty() ? 0 : warps.front().readings.front().cycle) /
                                  std::max<int64_t>(earlier_->wave_cycles, 1);
  for (size_t number = 0; number < warps.size(); ++number) {
    WarpState& warp = state.warps[number];
    warp.earlier = &warps[number];
    warp.delay = like == block ? 0 : waves_later * earlier_->wave_cycles;
    Reading last{-1, 0};
    for (const Reading& reading : warps[number].readings) {
      Gaps& gaps = warp.gaps[{last.instruction, reading.instruction}];
      gaps.sum += gaps.cycles.emplace_back(reading.cycle - last.cycle);
      last = reading;
    }
  }
}

void TimelineClock::block_ends() {
  if (earlier_ == nullptr || !earlier_->blocks.contains(block_->number)) return;
  for (const WarpState& warp : block_->warps) told_[block_->number].push_back(warp.told);
}

void TimelineClock::sleeps(int warp, int /*instruction*/, uint32_t nanoseconds) {
  block_->warps[warp].slept += end_of_sleep(gpu_, 0, nanoseconds);
}

TimelineClock::WarpState& TimelineClock::state_of(const Reader& reader) {
  if (!first_reader_) first_reader_ = reader.instruction;
  return block_->warps[reader.warp];
}

// Gaps are kept rather than times, since a loop that watches the clock will not make the same turns again.
uint64_t TimelineClock::cycles(const Reader& reader) {
  WarpState& warp = state_of(reader);
  const auto run = int64_t(reader.instructions_run - std::exchange(warp.instructions_run, reader.instructions_run));
  int64_t gap = std::max<int64_t>(run, 1) * kGuessedCyclesPerInstruction + std::exchange(warp.slept, 0);
  const auto known = warp.gaps.find({std::exchange(warp.last_instruction, reader.instruction), reader.instruction});
  if (known != warp.gaps.end()) {
    Gaps& gaps = known->second;
    gap = gaps.used < gaps.cycles.size() ? gaps.cycles[gaps.used++] : gaps.sum / std::ssize(gaps.cycles);
  }
  warp.told.last += gap;
  if (warp.told.readings++ == 0) warp.told.first = warp.told.last = std::max<int64_t>(gap + warp.delay, 0);
  return start_cycle_ + warp.told.last;
}

uint64_t TimelineClock::nanoseconds(const Reader& reader) { return nanoseconds_at(gpu_, cycles(reader)); }

// A sample has too few SMs to go by.
int TimelineClock::sm(const Reader& reader) {
  const Timeline::Warp* earlier = state_of(reader).earlier;
  told_places_ = true;
  return earlier != nullptr && earlier_->blocks.size() == shape_.grid.volume() ? earlier->sm
                                                                               : int(reader.block % gpu_.sms);
}

int TimelineClock::slot(const Reader& reader) {
  const Timeline::Warp* earlier = state_of(reader).earlier;
  told_places_ = true;
  return earlier != nullptr ? earlier->slot : reader.warp;
}

// Warps that spin side by side keep nudging each other, so they may never agree to the cycle.
TimelineClock::Agreement TimelineClock::agreement_of(const Told& told, const Timeline::Warp& timed,
                                                     int64_t launch_cycles) {
  constexpr int64_t kParts = 50;
  if (told.readings == 0) return Agreement::exact;
  if (timed.readings.empty()) return Agreement::none;
  const int64_t early = timed.readings.front().cycle - told.first;
  const int64_t length = timed.readings.back().cycle - timed.readings.front().cycle;
  const int64_t shorter = length - (told.last - told.first);
  if (early == 0 && shorter == 0 && told.readings == timed.readings.size()) return Agreement::exact;
  return kParts * std::abs(early) <= launch_cycles && kParts * std::abs(shorter) <= length ? Agreement::close
                                                                                           : Agreement::none;
}

TimelineClock::Agreement TimelineClock::agreement_with(const Timeline& timeline) const {
  if (earlier_ == nullptr) return first_reader_ ? Agreement::none : Agreement::exact;
  Agreement agreement = Agreement::exact;
  for (const auto& [block, warps] : timeline.blocks) {
    const auto told = told_.find(block);
    for (size_t number = 0; told != told_.end() && number < warps.size(); ++number) {
      const Timeline::Warp& before = earlier_->blocks.at(block)[number];
      if (told_places_ && (before.sm != warps[number].sm || before.slot != warps[number].slot)) return Agreement::none;
      agreement = std::min(agreement, agreement_of(told->second[number], warps[number], timeline.cycles));
    }
  }
  return agreement;
}

}  // namespace warploom::timing
