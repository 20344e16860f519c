#include "sim/timing/load_store_unit.h"

#include <bit>

namespace warploom::timing {
namespace {

using costs::kSectorBytes;
using sass::Kind;

constexpr int kLocalLineBits = 12;  // a warp has at most 512 KiB for each lane

constexpr int kTagBanks = 4;
constexpr int kPassesInASwap = 4;

int tag_bank_of(Line line) {
  const auto parity = [&](uint64_t bits) { return std::popcount(line.number & bits) % 2; };
  return parity(0x5555'5555) + 2 * parity(0xaaaa'aaaa);
}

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

// While the way to L2 is full, a request keeps its place in its scheduler's queue.
// L2 takes each SM's first atomics in turn. Only an SM with many more than fit is left waiting for all the others.
void LoadStoreUnit::await_room(double now, int packets, double taken, bool takes_turns) {
  const auto room = size_t(gpu_.sm_write_buffer_bytes / kSectorBytes);
  on_their_way_.insert(on_their_way_.end(), packets, taken);
  for (; on_their_way_.size() > room; on_their_way_.pop_front()) {
    const double patience = takes_turns ? std::min(double(++overflow_) / double(room), 1.0) : 1;
    room_at_ = std::max(room_at_, now + patience * (on_their_way_.front() - now));
  }
}

double LoadStoreUnit::send(double now, int packets) {
  const double sent = outgoing_.serve(now, packets * kSectorBytes / gpu_.sm_write_bytes);
  path_.hold_until(sent - gpu_.write_queue_cycles);
  return sent;
}

int LoadStoreUnit::packets_of_store(double now, Line line, const Request& request, const Step& step, int slot) {
  SectorCache::Entry& entry = l1_.find_or_make(line.number);
  entry.sectors |= line.sectors;
  if (request.bytes_in_a_sector >= kSectorBytes) return sector_count(line.sectors);
  return joiner_.packets_for(
      now, {line, request.bytes_in_a_sector, slot, request.line_count, step.steps_since_a_store, entry.ready != 0});
}

// L1 writes through.
double LoadStoreUnit::store(double now, Line line, const Request& request, const Step& step, int slot) {
  const int packets = packets_of_store(now, line, request, step, slot);
  if (packets == 0) return now;
  const double sent = send(now, packets);
  joiner_.leaves_at(sent);
  const double taken = memory_.write(sent, sm_, line, packets);
  await_room(now, packets, taken, false);
  return taken;
}

double LoadStoreUnit::update(double now, Line line, const Request& request, const Step& step) {
  const int packets = sector_count(line.sectors) + (sector_count(line.sectors) > 1 ? 1 : 0);
  const double cycles = step.is_float_atomic ? gpu_.l2_float_atomic_cycles : gpu_.l2_atomic_cycles;
  const double taken = memory_.update(send(now, packets), sm_, line, packets, cycles);
  // The atomics of several lanes take a third more room than those of one.
  const bool is_of_several = request.line_count > 1 && !step.is_aggregated;
  const int room = std::max(packets, is_of_several && ++lane_atomics_ % 3 == 0 ? 2 : 1);
  await_room(now, room, taken, is_of_several);
  return taken;
}

// L1 looks up a line in each of its banks of tags in a cycle. Where that takes longer than the passes through the
// banks of data, conflicts among those add two more.
double LoadStoreUnit::passes_of(const Step& step, const Request& request, std::span<const Line> lines) const {
  if (step.is_aggregated) return 1;
  if (step.kind == Kind::atomic_shared)
    return request.passes * gpu_.shared_atomic_cycles * (step.is_spinning_swap ? kPassesInASwap : 1);
  if (lines.size() <= 2) return request.passes;
  std::array<int, kTagBanks> in_bank{};
  for (const Line line : lines) ++in_bank[tag_bank_of(line)];
  const double lookups = std::ranges::max(in_bank) * kTagBanks * gpu_.l1_line_cycles;
  return lookups > request.passes ? lookups + (request.passes > 1 ? 2 : 0) : request.passes;
}

// Shared memory cannot add floats. Each lane reads, adds and swaps, and tries again if another has come between.
double LoadStoreUnit::swap_in_turn(double now, int rivals, uint64_t address, uint64_t block) {
  double& free = swapped_[hashed(address + (block << 16)) % swapped_.size()];
  const double start = std::max(now, free);
  free = start + rivals * gpu_.swap_cycles;
  return start + (rivals - 1) * gpu_.swap_latency + gpu_.swap_cycles / 2;
}

double LoadStoreUnit::reach(double now, Line line, const Step& step, const Request& request, int slot, Timing& timing) {
  l1_bytes_ += bytes_in(line.sectors);
  if (step.kind != Kind::store && step.kind != Kind::atomic)
    return step.bypasses_l1 ? fetch(now, line) : load(now, line);
  if (step.kind == Kind::store) {
    timing.settled = std::max(timing.settled, store(now, line, request, step, slot));
    return now;
  }
  timing.settled = std::max(timing.settled, update(now, line, request, step));
  return translated(timing.settled) + memory_.round_trip(sm_, line) + gpu_.l2_atomic_latency;
}

LoadStoreUnit::Timing LoadStoreUnit::serve(Cycle now, const Step& step, const Request& request,
                                           std::span<const Line> lines, Client client) {
  if (step.is_aggregated) lines = lines.first(std::min<size_t>(lines.size(), 1));
  const double passes = passes_of(step, request, lines);
  const double start = std::max(double(now), path_.free_at());
  const double served = start + passes;
  path_.serve(start, std::max<double>(passes, step.least_passes));
  // The path takes a pass in every cycle, but only in every other from one warp.
  const double own_start = std::max(double(now), client.drained);
  const double own_end =
      own_start + std::max({passes, step.is_aggregated ? 2.0 : 2.0 * request.passes, double(step.operand_cycles)});
  const double lag = std::max(own_end - 1 - served, 0.0);

  Timing timing{.released = std::max(start, own_start) + step.operand_cycles, .result = served + lag + step.latency};
  if (request.space != ptx::Space::shared) {
    for (Line line : lines) {
      if (request.space == ptx::Space::local) line.number += uint64_t(sm_ * 256 + client.slot) << kLocalLineBits;
      timing.result = std::max(timing.result, reach(served, line, step, request, client.slot, timing) + lag);
    }
    // A load that missed makes its passes once its data has come.
    const bool has_missed = step.kind == Kind::load && timing.result > served + lag + step.latency + 1;
    if (has_missed) timing.result = answers_.serve(timing.result - passes, passes);
  } else if (step.is_spinning_swap && !lines.empty()) {
    timing.result = swap_in_turn(timing.result, request.rivals, lines.front().number, client.block);
  }
  timing.taken = std::max({path_.free_at(), own_end, room_at_});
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
