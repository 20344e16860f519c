#include "sim/timing/memory_system.h"

#include <bit>

#include "sim/core/bytes.h"
#include "sim/costs/coalescing.h"

namespace warploom::timing {
namespace {

using costs::kLineBytes;
using costs::kSectorBytes;

constexpr double kFewestWaysBack = 3;  // the first blocks of a launch go to SMs that are far apart

// An upload passes through L2, and stays there if there is room to spare. The nearer it comes to filling L2, the
// more of it the kernel's own reads push out before its turn comes.
double resident_share(const Profile& gpu, std::optional<uint64_t> uploaded_bytes) {
  if (!uploaded_bytes) return 0;
  const double spare = 1 - double(*uploaded_bytes) / gpu.l2_bytes;
  return std::clamp(spare / std::max(1 - gpu.l2_keeps_share, 0.01), 0.0, 1.0);
}

// A launch that fills the GPU deals its blocks to two GPCs on one side, then to two on the other. So neighbouring
// blocks mostly share a side. The few blocks of a small launch go to both in turn.
int sms_in_a_row(const Profile& gpu, int sms, double sms_in_use) {
  if (3 * sms_in_use < gpu.sms) return 1;
  const int rows = 2 * std::max(int(std::lround(sms / (4.0 * gpu.gpc_sms))), 1);
  return divide_up(sms, rows);
}

}  // namespace

MemorySystem::MemorySystem(const Profile& gpu, std::optional<uint64_t> uploaded_bytes, int sms, double share)
    : gpu_(gpu),
      run_bits_(std::bit_width(unsigned(gpu.l2_run_lines) / 2)),
      share_(share),
      sms_in_use_(sms / share),
      sms_in_a_row_(sms_in_a_row(gpu, sms, sms_in_use_)),
      is_cold_(!uploaded_bytes),
      resident_share_(resident_share(gpu, uploaded_bytes)),
      cache_(gpu.l2_bytes, kLineBytes),
      slices_(gpu.l2_slices, share),
      atomic_units_(gpu.l2_slices, 1),
      returns_(std::max(sms / share / gpu.sms_on_a_way, std::min(sms / share, kFewestWaysBack)), share),
      ways_out_(double(returns_.size()), 1),
      links_(gpu.l2_links, share),
      dram_(gpu, share) {}

uint64_t MemorySystem::run_of(Line line) const { return line.number >> run_bits_; }

// Of each two runs, one is on each side.
int MemorySystem::home_of(Line line) const {
  const uint64_t run = run_of(line);
  return int(~(run ^ hashed(run / 2) >> 31) & 1);
}

bool MemorySystem::is_far(int side, Line line) const { return gpu_.l2_far_latency > 0 && home_of(line) != side; }

bool MemorySystem::is_resident(Line line) const {
  return double(hashed(hashed(run_of(line))) % 256) < 256 * resident_share_;
}

// Eight lines are dealt in pairs to two slices, and the next eight go to the next two. Each stretch of addresses uses
// every slice of a side once, starting one further on than the last.
uint64_t MemorySystem::slice_of(int side, Line line) const {
  const uint64_t piece = line.number / 8 * 2 + line.number / 2 % 2;
  const uint64_t on_a_side = std::max(gpu_.l2_slices / 2, 1);
  const uint64_t stretch = piece / on_a_side;
  return 2 * (piece + stretch + hashed(stretch / on_a_side) % 4096) + side;
}

double MemorySystem::slice_cycles(Line line) const {
  return std::max(gpu_.l2_slices * bytes_in(line.sectors) / gpu_.l2_bytes_per_cycle, request_cycles());
}

double MemorySystem::round_trip(int sm, Line line) const {
  return gpu_.l2_latency + (is_far(side_of(sm), line) ? gpu_.l2_far_latency : 0);
}

double MemorySystem::read_constants(double now) {
  return through(constants_, now, gpu_.constant_line_cycles / share_) + gpu_.constant_line_latency;
}

double MemorySystem::read_code(double now) {
  return through(constants_, now, gpu_.constant_line_cycles / share_) + (is_cold_ ? gpu_.dram_latency : 0);
}

double MemorySystem::cross(double now, Server& link, double bytes) const {
  return through(link, now, links_.slowness() * gpu_.l2_links * bytes / gpu_.l2_far_bytes);
}

double MemorySystem::fetch(double now, int side, Line line) {
  const bool is_home = !is_far(side, line);
  if (is_home && is_resident(line)) return now;
  SectorCache::Entry& entry = cache_.find_or_make(2 * uint64_t{line.number} + !is_home);
  const unsigned missing = line.sectors & ~entry.sectors;
  if (missing == 0) return std::max<double>(now, entry.ready);
  // Sectors are fetched in pairs.
  line.sectors = missing | (missing & 0b0101) << 1 | (missing & 0b1010) >> 1;
  entry.sectors |= line.sectors;
  const double bytes = bytes_in(line.sectors);
  // Each run of lines has its link. So a few megabytes load the links unevenly, and cross slower than a long stream.
  Server& link = links_[hashed(hashed(run_of(line))) >> 8];
  const double arrival = is_home ? std::max(now, dram_.move(turn_, line.number, bytes)) + gpu_.dram_latency
                                 : cross(fetch(now, 1 - side, line), link, bytes) + gpu_.l2_far_latency;
  entry.ready = uint32_t(arrival);
  return arrival;
}

double MemorySystem::read(double now, int sm, Line line) { return read(now, sm, line, false, 1, 0.5); }

double MemorySystem::read_in_bulk(double now, int sm, Line line) {
  constexpr size_t kRemembered = 1 << 16;
  bulk_reads_.resize(kRemembered);
  BulkRead& last = bulk_reads_[(hashed(run_of(line)) + line.number) * 2 % kRemembered + side_of(sm)];
  const bool has_company = last.line == line.number && last.sm != sm && now < last.served;
  // An H100 shares its ways back less while fewer than a third of its SMs are in use.
  const double crowding = std::clamp(3 * sms_in_use_ / gpu_.sms, 0.5, 1.0);
  const double back = read(now, sm, line, has_company, crowding, gpu_.shared_read_cost * crowding);
  if (!has_company) last = {line.number, sm, back};
  return back;
}

double MemorySystem::echo(int sm, double bytes) {
  return through(returns_[sm], turn_, returns_.slowness() * bytes / 2 / (gpu_.sms_on_a_way * gpu_.sm_read_bytes));
}

double MemorySystem::read(double now, int sm, Line line, bool has_company, double alone, double joined) {
  const double bytes = bytes_in(line.sectors);
  l2_bytes_ += bytes;
  // Atomics that queue for one address back up into the ways that every read must take.
  const double unjammed = atomics_done_ - gpu_.l2_latency;
  longest_jam_ = std::max(longest_jam_, unjammed - now);
  now = fetch(std::max(now, unjammed), side_of(sm), line);
  // SMs that ask for the same sectors at about the same time are answered together.
  Slice& slice = slices_[slice_of(side_of(sm), line)];
  uint64_t& last = slice.just_read[line.number % 2 + line.number / 4 % 2 * 2];
  const auto asked = std::bit_cast<uint64_t>(line);
  const bool joins = std::exchange(last, asked) == asked || has_company;
  now = through(slice, now, slices_.slowness() * (joins ? request_cycles() / 2 : slice_cycles(line)));
  const double way_back = bytes * (joins ? joined : alone) / (gpu_.sms_on_a_way * gpu_.sm_read_bytes);
  const double distance = double(hashed(line.number / 2 * 131 + sm) % 65) / 32 - 1;
  return through(returns_[sm], now, returns_.slowness() * way_back) + gpu_.l2_latency +
         std::min(gpu_.l2_spread_latency, gpu_.l2_latency / 4) * distance;
}

// A write fetches nothing. It reaches DRAM later, and only if it is pushed out. Its slice takes a packet at a time.
// Writes to one line are merged there, so no link gets more than its share.
double MemorySystem::write(double now, int sm, Line line, int packets) {
  const double bytes = bytes_in(line.sectors);
  l2_bytes_ += bytes;
  const double sent = bytes + (packets * kSectorBytes > bytes ? gpu_.l2_far_packet_bytes : 0);
  // The way out that SMs share is as wide as all but one of their own.
  const double way_out = packets * kSectorBytes / (std::max(gpu_.sms_on_a_way - 1, 1) * gpu_.sm_write_bytes);
  now = through(ways_out_[sm], now, returns_.slowness() * way_out);
  const int side = side_of(sm);
  if (is_far(side, line)) now = cross(now, links_[++far_writes_], sent);
  const double cycles = std::max(slice_cycles(line), packets * request_cycles());
  const double served = through(slices_[slice_of(side, line)], now, slices_.slowness() * cycles);
  if (is_resident(line)) return served;
  SectorCache::Entry& entry = cache_.find_or_make(2 * uint64_t{line.number});
  const double fresh = bytes_in(line.sectors & ~entry.written);
  entry.sectors |= line.sectors;
  entry.written |= line.sectors;
  // L2 holds it over a refresh.
  return fresh == 0 ? served : std::max(served, dram_.move(turn_, line.number, fresh) - 2 * gpu_.dram_refresh_cycles);
}

// Each slice has one unit for atomics, which takes a sector at a time, and longer if it has just had that one.
double MemorySystem::update(double now, int sm, Line line, int packets, double cycles_for_a_sector) {
  // Only a line's home has it for this, so its side's slices share out every other run.
  const Line on_its_side{run_of(line) / 2 << run_bits_ | low_bits(line.number, run_bits_)};
  AtomicUnit& unit = atomic_units_[slice_of(home_of(line), on_its_side)];
  const Line last = std::exchange(unit.last, line);
  const bool repeats = last.number == line.number && (last.sectors & line.sectors) != 0;
  const double cycles = std::max(repeats ? cycles_for_a_sector : 0, sector_count(line.sectors) * request_cycles());
  if (!is_resident(line)) now = fetch(now, home_of(line), line);
  const double taken = through(unit, now, cycles / share_);
  atomics_done_ = std::max(atomics_done_, unit.free_at());
  // Its slice must also read the sector, unless it has just had it.
  constexpr double kReadingShare = 0.25;
  if (!repeats)
    slices_[slice_of(side_of(sm), line)].serve(turn_, slices_.slowness() * request_cycles() * kReadingShare);
  return std::max(write(now, sm, line, packets), taken);
}

double MemorySystem::overtaking(double end) const {
  return std::clamp(atomics_done_ - end, 0.0,
                    std::clamp(gpu_.jam_trips * gpu_.l2_latency, longest_jam_ / 2, longest_jam_));
}

}  // namespace warploom::timing
