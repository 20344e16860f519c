#include "sim/timing/load_store_unit.h"

#include <bit>

namespace warploom::timing {
namespace {

using costs::kSectorBytes;
using sass::Kind;

constexpr int kLocalLineBits = 12;  // a warp has at most 512 KiB for each lane

int sectors_in(Line line) { return std::popcount(unsigned(line.sectors)); }

}  // namespace

double LoadStoreUnit::translated(double now) {
  if (translation_ready_ < 0) translation_ready_ = now + gpu_.translation_latency;
  return std::max(now, translation_ready_);
}

double LoadStoreUnit::fetch(double now, Line line) {
  return memory_.read(incoming_.serve(translated(now), std::max(sectors_in(line) * kSectorBytes / gpu_.sm_read_bytes,
                                                                gpu_.l1_miss_cycles)),
                      sm_, line);
}

double LoadStoreUnit::load(double now, Line line) {
  SectorCache::Entry& entry = l1_.find_or_make(line.number);
  line.sectors &= ~entry.sectors;
  if (line.sectors != 0) {
    entry.sectors |= line.sectors;
    entry.ready = uint32_t(fetch(now, line));
  }
  return std::max<double>(now + gpu_.l1_latency, entry.ready);
}

// L1 writes through, a packet for each sector, and one more to say which bytes of a partial write
// count. When the way to L2 is full, everything behind the write waits.
double LoadStoreUnit::send(double now, Line line, bool is_partial, const Step& step) {
  const bool is_atomic = step.kind == Kind::atomic;
  const double atomic_cycles = step.is_float_atomic ? gpu_.l2_float_atomic_cycles : gpu_.l2_atomic_cycles;
  const int packets = sectors_in(line) + is_partial;
  const double sent = outgoing_.serve(now, packets * kSectorBytes / gpu_.sm_write_bytes);
  const double taken =
      is_atomic ? memory_.update(sent, sm_, line, packets, atomic_cycles) : memory_.write(sent, sm_, line, packets);
  on_their_way_.insert(on_their_way_.end(), packets, taken);
  for (; on_their_way_.size() > size_t(gpu_.sm_write_buffer_bytes / kSectorBytes); on_their_way_.pop_front())
    path_.hold_until(on_their_way_.front());
  path_.hold_until(sent - kQueueCycles);
  if (!is_atomic) l1_.find_or_make(line.number).sectors |= line.sectors;
  return taken;
}

LoadStoreUnit::Timing LoadStoreUnit::serve(Cycle now, const Step& step, const Request& request,
                                           std::span<const Line> lines, int slot) {
  const Kind kind = step.kind;
  const double passes =
      step.is_aggregated ? 1 : request.passes * (kind == Kind::atomic_shared ? gpu_.shared_atomic_cycles : 1);
  if (step.is_aggregated) lines = lines.first(std::min<size_t>(lines.size(), 1));
  const double taken = path_.serve(
      double(now), std::max({kWarpSize / gpu_.load_store_lanes, passes, double(lines.size()) * gpu_.l1_line_cycles}));
  const double latency = kind == Kind::texture        ? gpu_.texture_latency
                         : step.wait == Stall::memory ? gpu_.l1_latency
                                                      : gpu_.shared_latency;
  Timing timing{taken, taken + latency, 0};
  for (Line line : lines) {
    l1_bytes_ += sectors_in(line) * kSectorBytes;
    if (request.space == ptx::Space::local) line.number += uint64_t(sm_ * 256 + slot) << kLocalLineBits;
    if (kind == Kind::store || kind == Kind::atomic) {
      timing.settled = std::max(timing.settled, send(taken, line, request.is_partial, step));
      if (kind == Kind::atomic)
        timing.result = std::max(timing.result, translated(timing.settled) + memory_.round_trip(sm_, line));
    } else {
      timing.result = std::max(timing.result, step.bypasses_l1 ? fetch(taken, line) : load(taken, line));
    }
  }
  timing.taken = path_.free_at();
  return timing;
}

// The PTX knows nothing of spills. Each word of the stack is one whole line for a warp.
LoadStoreUnit::Timing LoadStoreUnit::spill(Cycle now, const Step& step, int slot) {
  std::array<Line, Step::kMostSpilledWords> lines{};
  for (uint64_t word = 0; word < lines.size(); ++word) lines[word] = {step.first_spilled + word, 0b1111};
  return serve(now, step, {.space = ptx::Space::local, .passes = step.spilled_words},
               std::span(lines).first(step.spilled_words), slot);
}

// Lanes that read different constants are served one after another. Parameters come with the launch,
// but a program's own constants must first be fetched.
double LoadStoreUnit::read_constant(Cycle now, const Request* own) {
  if (own != nullptr && !std::exchange(has_constants_, true))
    constants_.hold_until(double(now) + gpu_.constant_miss_latency);
  return constants_.serve(double(now), (own != nullptr ? own->passes : 1) * gpu_.constant_pass_cycles) +
         gpu_.constant_latency;
}

}  // namespace warploom::timing
