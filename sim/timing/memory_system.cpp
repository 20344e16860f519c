#include "sim/timing/memory_system.h"

#include <bit>

namespace warploom::timing {
namespace {

using costs::kLineBytes;
using costs::kSectorBytes;

constexpr uint64_t kLinesInASlicesRun = 4;
constexpr uint64_t kLinesInASidesRun = 32;
constexpr size_t kSlices = 79;

double bytes_in(unsigned sectors) { return std::popcount(sectors) * kSectorBytes; }
uint64_t hashed(uint64_t number) { return (number ^ number >> 7) * 0x9e3779b97f4a7c15 >> 32; }
int home_of(Line line) { return int(hashed(line.number / kLinesInASidesRun) >> 31); }

}  // namespace

// An upload passes through L2. It stays there if there is room for it and for the far side's copies;
// otherwise the kernel's own reads push each part out before its turn comes.
MemorySystem::MemorySystem(const Profile& gpu, std::optional<uint64_t> uploaded_bytes, double share)
    : gpu_(gpu),
      share_(share),
      all_fits_(uploaded_bytes && double(*uploaded_bytes) * (gpu.l2_far_latency > 0 ? 1.5 : 1) <= gpu.l2_bytes),
      cache_(gpu.l2_bytes, kLineBytes),
      atomic_units_(kSlices) {}

double MemorySystem::through_dram(double now, double bytes) {
  dram_bytes_ += bytes;
  return through(dram_, now, bytes * gpu_.clock_mhz / (1000 * gpu_.dram_gb_per_second * gpu_.dram_efficiency));
}

bool MemorySystem::is_far(int sm, Line line) const { return gpu_.l2_far_latency > 0 && home_of(line) != sm % 2; }

double MemorySystem::round_trip(int sm, Line line) const {
  return gpu_.l2_latency + (is_far(sm, line) ? gpu_.l2_far_latency : 0);
}

double MemorySystem::fetch(double now, int side, Line line) {
  const bool is_home = !is_far(side, line);
  if (is_home && all_fits_) return now;
  SectorCache::Entry& entry = cache_.find_or_make(2 * uint64_t{line.number} + !is_home);
  const unsigned missing = line.sectors & ~entry.sectors;
  if (missing == 0) return std::max<double>(now, entry.ready);
  // Sectors are fetched in pairs.
  line.sectors = missing | (missing & 0b0101) << 1 | (missing & 0b1010) >> 1;
  entry.sectors |= line.sectors;
  const double bytes = bytes_in(line.sectors);
  const double arrival =
      is_home ? through_dram(now, bytes) + gpu_.dram_latency
              : through(link_, fetch(now, 1 - side, line), bytes / gpu_.l2_far_bytes) + gpu_.l2_far_latency;
  entry.ready = uint32_t(arrival);
  return arrival;
}

double MemorySystem::read(double now, int sm, Line line) {
  const double bytes = bytes_in(line.sectors);
  l2_bytes_ += bytes;
  return through(slices_, fetch(now, sm % 2, line), std::max(bytes / gpu_.l2_bytes_per_cycle, gpu_.l2_request_cycles)) +
         gpu_.l2_latency;
}

// A write fetches nothing. It reaches DRAM later, and only if it is pushed out.
double MemorySystem::write(double now, int sm, Line line, int packets) {
  l2_bytes_ += bytes_in(line.sectors);
  if (is_far(sm, line)) now = through(link_, now, packets * kSectorBytes / gpu_.l2_far_bytes);
  const double served =
      through(slices_, now, std::max(bytes_in(line.sectors) / gpu_.l2_bytes_per_cycle, gpu_.l2_request_cycles));
  if (all_fits_) return served;
  SectorCache::Entry& entry = cache_.find_or_make(2 * uint64_t{line.number});
  const double fresh = bytes_in(line.sectors & ~entry.sectors);
  entry.sectors |= line.sectors;
  return fresh == 0 ? served : through_dram(served, fresh);
}

// Each slice of L2 has one unit for atomics, which takes a sector at a time.
double MemorySystem::update(double now, int sm, Line line, int packets, double cycles_for_a_sector) {
  Server& unit = atomic_units_[line.number / kLinesInASlicesRun % kSlices];
  return std::max(write(now, sm, line, packets),
                  through(unit, now, std::popcount(unsigned(line.sectors)) * cycles_for_a_sector));
}

double MemorySystem::atomics_busy() const { return std::ranges::max(atomic_units_, {}, &Server::busy).busy(); }

}  // namespace warploom::timing
