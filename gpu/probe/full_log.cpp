// Lays out the full probes' log, and turns it into the events that the simulator would have given.
#include <algorithm>

#include "gpu/probe/full.h"
#include "sim/core/bytes.h"
#include "sim/device/device.h"
#include "sim/ptx/roles.h"

namespace warploom::gpu {
namespace {

using namespace full_log;
using ptx::Space;

constexpr uint64_t kPartAlignment = 256;
constexpr uint64_t kLargestPart = 1 << 20;
constexpr uint64_t kLongestTable = 1 << 24;

// Says which region a generic address is in, or else nearest to.
class AddressMap {
 public:
  AddressMap(const Kernel& kernel, const LaunchShape& shape, std::string_view log, std::vector<PlacedRegion> buffers)
      : all_(std::move(buffers)) {
    std::optional<PlacedRegion> dynamic;
    for (size_t i = 0; i < kernel.flow.variables.size(); ++i) {
      const ptx::Variable& variable = kernel.module->variables[kernel.flow.variables[i]];
      PlacedRegion placed{region_of(variable), read_as<uint64_t>(&log[sizeof(Header) + i * sizeof(uint64_t)])};
      if (placed.address == 0) continue;
      if (variable.space == Space::local) placed.region = {"local memory", Space::local, variable.bytes, 4};
      if (variable.space == Space::shared && variable.bytes == 0) {
        placed.region.bytes = shape.dynamic_shared_bytes;
        dynamic = placed;  // all such arrays are one
      } else {
        all_.push_back(placed);
      }
    }
    if (dynamic) all_.push_back(*dynamic);
  }

  Place place_of(uint64_t address) const {
    constexpr uint64_t kNear = 1 << 16;
    const auto distance = [&](const PlacedRegion& it) {
      return address < it.address                     ? 2 * (it.address - address)
             : address - it.address < it.region.bytes ? 0
                                                      : address - it.address - it.region.bytes + 1;
    };
    const auto nearest = std::ranges::min_element(all_, {}, distance);
    if (nearest == all_.end() || distance(*nearest) > (nearest->region.space == Space::global ? kNear : 0)) return {};
    return {int64_t(address - nearest->address), nearest - all_.begin()};
  }

  std::vector<Region> regions() const {
    std::vector<Region> regions;
    regions.reserve(all_.size());
    for (const PlacedRegion& placed : all_) regions.push_back(placed.region);
    return regions;
  }

 private:
  std::vector<PlacedRegion> all_;
};

// A record stands for its own instruction, and for those since the last probe in its segment.
void add_events(const Kernel& kernel, const Record& record, WarpDetail& warp) {
  const int last = int(record.instruction);
  int first = last;
  while (first > kernel.flow.segments[kernel.flow.segment_of[last]].first &&
         !has_addresses(kernel.instruction(first - 1)))
    --first;
  for (int i = first; i <= last; ++i) {
    warp.events.push_back({.instruction = i,
                           .active = record.active,
                           .executed = i == last ? record.executed : record.active,
                           .cycle = record.clock});
  }
}

// Returns false if the warp wanted more room than it had.
bool read_part(const Kernel& kernel, const AddressMap& map, std::string_view part, WarpDetail& warp) {
  const uint64_t wanted = read_as<uint32_t>(part.data());
  const uint64_t room = part.size() - kCursorBytes - kLongestRecord;
  ByteReader records(part.substr(kCursorBytes), "format.probe_log"_id);
  while (records.position() < wanted) {
    if (records.position() > room) return false;
    const auto record = records.read<Record>();
    if (record.instruction >= kernel.flow.segment_of.size() || kernel.flow.segment_of[record.instruction] < 0) {
      records.fail("binary.unknown_instruction"_id);
    }
    add_events(kernel, record, warp);
    if (!has_addresses(kernel.instruction(int(record.instruction)))) continue;
    const auto addresses = records.read<Lanes<uint64_t>>();
    if (record.executed == 0) continue;
    warp.events.back().places = int(warp.places.size());
    Lanes<Place>& places = warp.places.emplace_back();
    for (const int lane : LanesOf(record.executed)) places[lane] = map.place_of(addresses[lane]);
  }
  return true;
}

void count_from_first_event(BlockDetail& block) {
  std::optional<uint32_t> start;
  for (const WarpDetail& warp : block.warps) {
    if (!warp.events.empty() && (!start || int32_t(warp.events[0].cycle - *start) < 0)) start = warp.events[0].cycle;
  }
  for (WarpDetail& warp : block.warps) {
    for (Event& event : warp.events) event.cycle -= *start;
  }
}

}  // namespace

FullLog::FullLog(const Kernel& kernel, const LaunchShape& shape, std::set<uint64_t> blocks, uint64_t most_bytes)
    : kernel_(kernel), shape_(shape), blocks_(std::move(blocks)) {
  blocks_.erase(blocks_.lower_bound(std::min(shape.grid.volume(), kLongestTable)), blocks_.end());
  if (blocks_.empty()) blocks_.insert(0);
  first_part_ = round_up(table_offset(kernel) + sizeof(uint32_t) * (*blocks_.rbegin() + 1), kPartAlignment);
  part_bytes_ =
      round_up(std::clamp(most_bytes / (blocks_.size() * shape.warps_per_block()), 2 * kPartAlignment, kLargestPart),
               kPartAlignment);
}

std::string FullLog::start() const {
  std::string bytes(first_part_, '\0');
  write_as(bytes.data(), Header{part_bytes_, *blocks_.rbegin() + 1});
  uint64_t place = first_part_;
  for (const uint64_t block : blocks_) {
    write_as(&bytes[table_offset(kernel_) + sizeof(uint32_t) * block], uint32_t(place));
    place += shape_.warps_per_block() * part_bytes_;
  }
  return bytes;
}

void FullLog::read(std::string_view log, const std::vector<PlacedRegion>& buffers, Trace& trace) const {
  ByteReader parts(log, "format.probe_log"_id);
  const AddressMap map(kernel_, shape_, parts.take(first_part_), buffers);
  trace.regions = map.regions();
  for (const uint64_t number : blocks_) {
    BlockDetail& block = trace.details.emplace_back(
        BlockDetail{.block = number, .warps = std::vector<WarpDetail>(shape_.warps_per_block())});
    for (WarpDetail& warp : block.warps) block.complete &= read_part(kernel_, map, parts.take(part_bytes_), warp);
    count_from_first_event(block);
  }
}

}  // namespace warploom::gpu
