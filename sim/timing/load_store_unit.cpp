#include "sim/timing/load_store_unit.h"

#include <bit>

namespace warploom::timing {
namespace {

using analysis::kSectorBytes;
using machine::Kind;

int sectors_in(std::span<const Line> lines) {
  int sectors = 0;
  for (const Line& line : lines) sectors += std::popcount(unsigned(line.sectors));
  return sectors;
}

}  // namespace

double LoadStoreUnit::translated(double now) {
  if (translation_ready_ < 0) translation_ready_ = now + gpu_.translation_latency;
  return std::max(now, translation_ready_);
}

double LoadStoreUnit::load(double now, Line line) {
  SectorCache::Entry& entry = l1_.find_or_make(line.number);
  line.sectors &= ~entry.sectors;
  if (line.sectors != 0) {
    const double sent = incoming_.serve(translated(now), std::popcount(unsigned(line.sectors)) * kSectorBytes / gpu_.sm_read_bytes);
    entry.sectors |= line.sectors;
    entry.ready = uint32_t(memory_.read(sent, line));
  }
  return std::max<double>(now + gpu_.l1_latency, entry.ready);
}

// L1 writes through. Once as much is on its way as a trip to L2 can hold, everything behind it waits.
double LoadStoreUnit::send(double now, Line line, const Request& request, bool is_atomic) {
  const int sectors = std::popcount(unsigned(line.sectors));
  const double sent = outgoing_.serve(now, (sectors + 1) * kSectorBytes / gpu_.sm_write_bytes);  // the address goes too
  const double taken = is_atomic ? memory_.update(sent, line, request.passes) : memory_.write(sent, line, request.is_sparse);
  path_.hold_until(taken - gpu_.l2_latency);
  if (!is_atomic) l1_.find_or_make(line.number).sectors |= line.sectors;
  return taken;
}

LoadStoreUnit::Timing LoadStoreUnit::serve(Cycle now, Kind kind, const Request& request, std::span<const Line> lines, uint64_t owner) {
  const bool is_atomic = kind == Kind::atomic || kind == Kind::atomic_shared;
  const double issue_cycles = kWarpSize / gpu_.load_store_lanes;
  if (lines.empty()) {
    const double cycles = request.passes * (is_atomic ? gpu_.shared_atomic_cycles : 1);
    const double done = path_.serve(double(now), std::max(issue_cycles, cycles));
    const double latency = kind == Kind::texture ? gpu_.texture_latency : kind == Kind::load ? gpu_.l1_latency : gpu_.shared_latency;
    return {done, done + latency, done};
  }

  l1_bytes_ += sectors_in(lines) * kSectorBytes;
  const double data_cycles = request.bytes * kWarpSize / double(analysis::kLineBytes);
  const double taken = path_.serve(double(now), std::max({issue_cycles, data_cycles, double(lines.size()) * gpu_.l1_line_cycles}));
  Timing timing{taken, taken, taken};
  for (Line line : lines) {
    if (request.space == ptx::Space::local) line.number += owner << 12;
    if (kind == Kind::store || is_atomic) {
      timing.settled = std::max(timing.settled, send(taken, line, request, is_atomic));
      timing.result = translated(timing.settled) + gpu_.l2_far_latency;
    } else if (request.bypasses_l1) {
      timing.result = std::max(timing.result, memory_.read(translated(taken), line));
    } else {
      timing.result = std::max(timing.result, load(taken, line));
    }
  }
  return timing;
}

// Lanes that read different constants are served one after another.
double LoadStoreUnit::read_constant(Cycle now, int passes) {
  if (constants_ready_ < 0) constants_ready_ = double(now) + gpu_.constant_miss_latency;
  return std::max(constants_.serve(double(now), passes * gpu_.constant_pass_cycles) + gpu_.constant_latency, constants_ready_);
}

}  // namespace warploom::timing
