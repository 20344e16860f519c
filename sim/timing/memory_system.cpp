#include "sim/timing/memory_system.h"

#include <bit>

#include "sim/costs/coalescing.h"

namespace warploom::timing {
namespace {

using costs::kLineBytes;
using costs::kSectorBytes;

constexpr double kFewestWaysBack = 3;  // the first blocks of a launch go to SMs that are far apart
constexpr size_t kLinesRemembered = 1 << 16;
constexpr double kShortPacket = 0.25;  // a question or an answer that carries no data
constexpr double kReadPacket = 0.75;   // L1 sends some reads of one line together
constexpr double kLookUp = 0.78;       // of the time in which a slice takes a packet

}  // namespace

MemorySystem::MemorySystem(const Profile& gpu, const Device& device, std::optional<uint64_t> uploaded_bytes, int sms,
                           double share)
    : gpu_(gpu),
      share_(share),
      sms_in_use_(sms / share),
      is_cold_(!uploaded_bytes),
      map_(gpu, uploaded_bytes, sms, sms_in_use_),
      cache_(gpu.l2_bytes, kLineBytes),
      slices_(gpu.l2_slices, share),
      atomic_units_(gpu, sms, share),
      returns_(std::max(sms / share / gpu.sms_on_a_way, std::min(sms / share, kFewestWaysBack)), share),
      ways_out_(double(returns_.size()), 1),
      links_(gpu.l2_links, share),
      dram_(gpu, share),
      crossings_(device, share, gpu.l2_bytes / 2),
      from_dram_(crossings_) {}

double MemorySystem::round_trip(int sm, Line line) const {
  return gpu_.l2_latency + (map_.is_far(map_.side_of(sm), map_.place_of(line)) ? gpu_.l2_far_latency : 0);
}

double MemorySystem::read_constants(double now) {
  return through(constants_, now, gpu_.constant_line_cycles / share_) + gpu_.constant_line_latency;
}

double MemorySystem::read_code(double now) {
  return through(constants_, now, gpu_.constant_line_cycles / share_) + (is_cold_ ? gpu_.dram_latency : 0);
}

double MemorySystem::enter(double now, int side, Place place, double packets) {
  return look_up(through(slices_[place.slice_on(side)].in, now, packets * request_cycles()), side, place);
}

double MemorySystem::look_up(double now, int side, Place place) {
  const uint64_t slice = place.slice_on(side);
  return std::max(through(slices_[slice].tags, now, kLookUp * request_cycles()), atomic_units_.jammed_until(slice));
}

// On an H100 two slices share a link in each direction.
double MemorySystem::cross(double now, int to_side, Place place, double packets) {
  return through(links_[place.slice_on(to_side)], now,
                 links_.slowness() * gpu_.l2_links * packets * kSectorBytes / gpu_.l2_far_bytes);
}

double MemorySystem::fetch(double now, int side, Line line, Place place) {
  const bool is_home = !map_.is_far(side, place);
  if (is_home && map_.is_resident(line)) return now;
  SectorCache::Entry& entry = cache_.find_or_make(2 * uint64_t{line.number} + !is_home);
  const unsigned missing = line.sectors & ~entry.sectors;
  if (missing == 0) return std::max<double>(now, entry.ready);
  // Sectors are fetched in pairs.
  line.sectors = missing | (missing & 0b0101) << 1 | (missing & 0b1010) >> 1;
  entry.sectors |= line.sectors;
  if (!(is_home ? from_dram_ : crossings_).take(line)) {
    now += is_home ? gpu_.dram_latency : gpu_.l2_far_latency;
  } else if (is_home) {
    now = std::max(now, dram_.move(turn_, line.number, bytes_in(line.sectors))) + gpu_.dram_latency;
  } else {
    cross(now, place.home, place, kShortPacket);
    now = fetch(look_up(now, place.home, place), place.home, line, place);
    now = cross(now, side, place, sector_count(line.sectors)) + gpu_.l2_far_latency;
  }
  entry.ready = uint32_t(now);
  return now;
}

// Groups of SMs take turns at a busy L2. One SM in four is in a smaller group, and the others wait longer than it does.
double MemorySystem::wait_for_others(double took, int sm, Line line, Place place) const {
  constexpr double kLongestQueue = 2000;
  if (sm % 4 == 0 || gpu_.sms <= gpu_.gpc_sms) return 0;
  const double unhindered = (map_.is_far(map_.side_of(sm), place) ? gpu_.l2_far_latency : 0) +
                            (map_.is_resident(line) ? 0 : 2 * gpu_.dram_latency);
  return gpu_.l2_unfairness * std::clamp(took - unhindered, 0.0, kLongestQueue);
}

double MemorySystem::read(double now, int sm, Line line) { return read(now, sm, line, false, 1, 0.5); }

double MemorySystem::read_in_bulk(double now, int sm, Line line) {
  bulk_reads_.resize(kLinesRemembered);
  Visitor& last = bulk_reads_[(hashed(line.number / 32) + line.number) * 2 % kLinesRemembered + map_.side_of(sm)];
  const bool has_company = last.line == line.number && last.from != sm && now < last.served;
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
  const int side = map_.side_of(sm);
  const Place place = map_.place_of(line);
  const double sent = now;
  // SMs that ask for the same sectors at about the same time are answered together.
  Slice& slice = slices_[place.slice_on(side)];
  uint64_t& last = slice.just_read[line.number % 2 + line.number / 4 % 2 * 2];
  const auto asked = std::bit_cast<uint64_t>(line);
  const bool joins = std::exchange(last, asked) == asked || has_company;
  now = joins ? std::max(now, atomic_units_.jammed_until(place.slice_on(side))) : enter(now, side, place, kReadPacket);
  // It gives two sectors at a time.
  const double giving =
      slices_.slowness() * gpu_.l2_slices * std::max(bytes, 2.0 * kSectorBytes) / gpu_.l2_bytes_per_cycle;
  now = through(slice.out, fetch(now, side, line, place), joins ? request_cycles() / 2 : giving);
  now += wait_for_others(now - sent, sm, line, place);
  const double way_back = bytes * (joins ? joined : alone) / (gpu_.sms_on_a_way * gpu_.sm_read_bytes);
  const double distance = double(hashed(line.number / 2 * 131 + sm) % 65) / 32 - 1;
  return through(returns_[sm], now, returns_.slowness() * way_back) + gpu_.l2_latency +
         std::min(gpu_.l2_spread_latency, gpu_.l2_latency / 4) * distance;
}

double MemorySystem::send_home(double now, int sm, Line line, Place place, Packets packets) {
  l2_bytes_ += bytes_in(line.sectors);
  // The way out that SMs share is as wide as all but one of their own.
  const double way_out = packets.to_slice * kSectorBytes / (std::max(gpu_.sms_on_a_way - 1, 1) * gpu_.sm_write_bytes);
  const int side = map_.side_of(sm);
  now = enter(through(ways_out_[sm], now, returns_.slowness() * way_out), side, place, packets.to_slice);
  slices_[place.slice_on(side)].out.serve(turn_, packets.to_slice * kShortPacket * request_cycles());
  if (!map_.is_far(side, place)) return now;
  cross(now, side, place, packets.back_over_link);
  return look_up(cross(now, place.home, place, packets.over_link), place.home, place);
}

// Where both sides write to a line at nearly the same time, its home must put the other side's copy right.
double MemorySystem::take_from_other_side(double now, int side, Line line, Place place) {
  constexpr double kNearlyAtOnce = 25;
  constexpr double kPackets = 4;
  const int away = 1 - place.home;
  if (!map_.is_far(away, place)) return now;
  writes_.resize(kLinesRemembered);
  Visitor& last = writes_[line.number % kLinesRemembered];
  const auto at_link = [&] { return std::max(turn_, links_[place.slice_on(away)].free_at()); };
  if (last.line == line.number && last.from != side)
    now = cross(now, away, place, at_link() < last.served + kNearlyAtOnce ? kPackets : 0);
  last = {line.number, side, at_link()};
  return now;
}

// What is written reaches DRAM later, and only if it is pushed out.
double MemorySystem::keep(double now, Line line) {
  if (map_.is_resident(line)) return now;
  SectorCache::Entry& entry = cache_.find_or_make(2 * uint64_t{line.number});
  const double fresh = bytes_in(line.sectors & ~entry.written);
  entry.sectors |= line.sectors;
  entry.written |= line.sectors;
  // L2 holds it over a refresh.
  return fresh == 0 ? now : std::max(now, dram_.move(turn_, line.number, fresh) - 2 * gpu_.dram_refresh_cycles);
}

// A write fetches nothing.
double MemorySystem::write(double now, int sm, Line line, int packets) {
  const Place place = map_.place_of(line);
  now = send_home(now, sm, line, place, {packets, double(sector_count(line.sectors)), kShortPacket});
  return keep(take_from_other_side(now, map_.side_of(sm), line, place), line);
}

double MemorySystem::update(double now, int sm, Line line, int packets, double cycles_to_repeat) {
  const Place place = map_.place_of(line);
  now = fetch(now, place.home, line, place);
  const int sectors = sector_count(line.sectors);
  const double sent =
      send_home(now, sm, line, place, {packets, double(packets), sectors > 1 ? sectors / 2.0 : kShortPacket});
  const double done = atomic_units_.serve(turn_, {sm, map_.side_of(sm), line, place, cycles_to_repeat});
  return std::max(keep(sent, line), done);
}

}  // namespace warploom::timing
