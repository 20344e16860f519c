#include "sim/timing/memory_system.h"

#include <bit>
#include <ranges>

namespace warploom::timing {
namespace {

using analysis::kLineBytes;
using analysis::kSectorBytes;

constexpr size_t kAtomicUnits = 1021;

double bytes_in(unsigned sectors) { return std::popcount(sectors) * kSectorBytes; }

}  // namespace

// An upload passes through L2, so the bytes that came last are still there.
MemorySystem::MemorySystem(const Profile& gpu, const std::vector<Upload>& uploads, double share)
    : gpu_(gpu), share_(share), cache_(gpu.l2_bytes, kLineBytes), atomic_units_(kAtomicUnits) {
  uint64_t room = gpu.l2_bytes;
  for (const Upload& upload : std::views::reverse(uploads)) {
    const uint64_t kept = std::min(room, upload.bytes);
    resident_.push_back({upload.address + upload.bytes - kept, kept});
    all_fits_ &= kept == upload.bytes;
    room -= kept;
  }
}

bool MemorySystem::is_left_from_upload(uint64_t line) const {
  if (dram_bytes_ / share_ > gpu_.l2_bytes) return false;
  return std::ranges::any_of(resident_, [&](const Upload& it) { return line * kLineBytes - it.address < it.bytes; });
}

double MemorySystem::through_dram(double now, double bytes) {
  dram_bytes_ += bytes;
  return through(dram_, now, bytes * gpu_.clock_mhz / (1000 * gpu_.dram_gb_per_second * gpu_.dram_efficiency));
}

double MemorySystem::read(double now, Line line) {
  const double bytes = bytes_in(line.sectors);
  l2_bytes_ += bytes;
  const double served = through(slices_, now, bytes / gpu_.l2_read_bytes);
  SectorCache::Entry& entry = cache_.find_or_make(line.number);
  if (const unsigned missing = line.sectors & ~entry.sectors; missing != 0) {
    // DRAM is read two sectors at a time.
    const unsigned pairs = missing | (missing & 0b0101) << 1 | (missing & 0b1010) >> 1;
    const bool is_in_l2 = is_left_from_upload(line.number);
    const double arrival = is_in_l2 ? through(link_, served, bytes_in(missing) / gpu_.l2_far_bytes) + gpu_.l2_far_latency
                                    : through_dram(served, bytes_in(pairs)) + gpu_.dram_latency;
    entry.sectors |= is_in_l2 ? missing : pairs;
    entry.ready = uint32_t(arrival);
  }
  return std::max<double>(served + gpu_.l2_latency, entry.ready);
}

// A write fetches nothing. It reaches DRAM later, and only if it is pushed out.
double MemorySystem::write(double now, Line line, bool is_partial) {
  const double bytes = bytes_in(line.sectors);
  l2_bytes_ += bytes;
  SectorCache::Entry& entry = cache_.find_or_make(line.number);
  const double fresh = bytes_in(line.sectors & ~entry.sectors);
  entry.sectors |= line.sectors;
  // Part of a sector is read, merged and written, to keep its error-correcting code right.
  const double served = through(slices_, now, (is_partial ? 2 : 1) * bytes / gpu_.l2_write_bytes);
  return all_fits_ || fresh == 0 ? served : through_dram(served, fresh);
}

double MemorySystem::update(double now, Line line, int turns) {
  const double served = write(now, line, false);
  return std::max(served, atomic_units_[line.number % kAtomicUnits].serve(turn_, turns * gpu_.l2_atomic_cycles));
}

double MemorySystem::atomics_busy() const { return std::ranges::max(atomic_units_, {}, &Server::busy).busy(); }

}  // namespace warploom::timing
