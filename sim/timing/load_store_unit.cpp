#include "sim/timing/load_store_unit.h"

namespace warploom::timing {
namespace {

using costs::kSectorBytes;
using sass::Kind;

constexpr int kLocalLineBits = 12;  // a warp has at most 512 KiB for each lane
constexpr int kPassesInASwap = 4;

}  // namespace

double LoadStoreUnit::translated(double now) {
  if (translation_ready_ < 0) translation_ready_ = now + gpu_.translation_latency;
  return std::max(now, translation_ready_);
}

double LoadStoreUnit::fetch(double now, Line line) {
  return memory_.read(incoming_.serve(translated(now), gpu_.l1_miss_cycles), sm_, line);
}

double LoadStoreUnit::load(double now, Line line) {
  SectorCache::Entry& entry = l1_.find_or_make(line.number);
  line.sectors &= ~entry.sectors;
  if (line.sectors != 0) {
    entry.sectors |= line.sectors;
    // A whole line goes to the warp as it is written into the banks. Part of one is in the way of other passes.
    if (bytes_in(line.sectors) < costs::kLineBytes) path_.serve(0, gpu_.l1_miss_cycles / 2);
    entry.ready = uint32_t(fetch(now, line));
  }
  return std::max<double>(now + gpu_.l1_latency, entry.ready);
}

// It stays while its request's other lines are written, and a little longer.
void LoadStoreUnit::store(double now, Line line, const Request& request, const Step& step) {
  constexpr double kLingering = 4;
  l1_.find_or_make(line.number).sectors |= line.sectors;
  port_.store(now,
              {line, sector_count(line.sectors) * request.bytes_in_a_sector, now + kLingering + 2 * request.line_count,
               step.is_narrow && request.bytes_in_a_sector < kSectorBytes});
}

// L2 does an atomic, so L1's copy is out of date.
double LoadStoreUnit::update(double now, Line line, const Request& request, const Step& step) {
  l1_.find_or_make(line.number).sectors &= ~line.sectors;
  const double done =
      port_.update(now, line, step.is_float_atomic ? gpu_.l2_float_atomic_cycles : gpu_.l2_atomic_cycles,
                   request.line_count > 1 && !step.is_aggregated);
  return translated(done) + memory_.round_trip(sm_, line) + gpu_.l2_atomic_latency;
}

// L1 looks up a line in each of its banks of tags in a cycle, while it makes the passes through its banks of data.
double LoadStoreUnit::passes_of(const Step& step, const Request& request, std::span<const Line> lines) const {
  if (step.is_aggregated) return 1;
  if (step.kind == Kind::atomic_shared)
    return request.passes * gpu_.shared_atomic_cycles * (step.is_spinning_swap ? kPassesInASwap : 1);
  if (lines.size() <= 2) return request.passes;
  std::array<int, kTagBanks> in_bank{};
  for (const Line line : lines) ++in_bank[tag_bank_of(line)];
  return std::max<double>(std::ranges::max(in_bank) * kTagBanks * gpu_.l1_line_cycles, request.passes);
}

// Shared memory cannot add floats. Each lane reads, adds and swaps, and tries again if another has come between.
double LoadStoreUnit::swap_in_turn(double now, int rivals, uint64_t address, uint64_t block) {
  double& free = swapped_[hashed(address + (block << 16)) % swapped_.size()];
  const double start = std::max(now, free);
  free = start + rivals * gpu_.swap_cycles;
  return start + (rivals - 1) * gpu_.swap_latency + gpu_.swap_cycles / 2;
}

double LoadStoreUnit::reach(double now, Line line, const Step& step, const Request& request) {
  l1_bytes_ += bytes_in(line.sectors);
  if (step.kind == Kind::atomic) return update(now, line, request, step);
  if (step.kind != Kind::store) return step.bypasses_l1 ? fetch(now, line) : load(now, line);
  store(now, line, request, step);
  return now;
}

LoadStoreUnit::Timing LoadStoreUnit::serve(Cycle now, const Step& step, const Request& request,
                                           std::span<const Line> lines, Client client) {
  if (step.is_aggregated) lines = lines.first(std::min<size_t>(lines.size(), 1));
  port_.catch_up(std::max(double(now), path_.free_at()));
  const double passes = passes_of(step, request, lines);
  const double start = std::max(double(now), path_.free_at());
  const double served = start + passes;
  path_.serve(start, std::max<double>(passes, step.least_passes));
  // The path takes a pass in every cycle, but only in every other from one warp.
  const double own_end =
      client.free + std::max({passes, step.is_aggregated ? 2.0 : 2.0 * request.passes, double(step.operand_cycles)});
  const double lag = std::max(own_end - 1 - served, 0.0);

  Timing timing{.released = std::max(start, client.free) + step.operand_cycles, .result = served + lag + step.latency};
  if (request.space != ptx::Space::shared) {
    const double arrival = step.kind == Kind::store ? start : served;
    for (Line line : lines) {
      if (request.space == ptx::Space::local) line.number += uint64_t(sm_ * 256 + client.slot) << kLocalLineBits;
      timing.result = std::max(timing.result, reach(arrival, line, step, request) + lag);
    }
    // A load that missed makes its passes once its data has come.
    const bool has_missed = step.kind == Kind::load && timing.result > served + lag + step.latency + 1;
    if (has_missed) timing.result = answers_.serve(timing.result - passes, passes);
  } else if (step.is_spinning_swap && !lines.empty()) {
    timing.result = swap_in_turn(timing.result, request.rivals, lines.front().number, client.block);
  }
  path_.hold_until(port_.room_at());
  open_from_ = in_line_.add(path_.free_at());
  timing.taken = std::max(path_.free_at(), own_end);
  return timing;
}

// The PTX knows nothing of spills. Each word of the stack is one whole line for a warp.
LoadStoreUnit::Timing LoadStoreUnit::spill(Cycle now, const Step& step, Client client) {
  std::array<Line, Step::kMostSpilledWords> lines{};
  for (uint64_t word = 0; word < lines.size(); ++word) lines[word] = {step.first_spilled + word, 0b1111};
  return serve(now, step, {.space = ptx::Space::local, .passes = step.spilled_words, .bytes_in_a_sector = kSectorBytes},
               std::span(lines).first(step.spilled_words), client);
}

}  // namespace warploom::timing
