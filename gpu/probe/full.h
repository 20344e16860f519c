// Full probes: for chosen blocks, the clock and the active lanes at the end of every segment, and
// each lane's address at every access. They use predicates and no branches, so that they neither
// split nor rejoin a warp.
//
// The log is a header, a table that gives each chosen block its place, and a part for each warp.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::gpu {

namespace full_log {

struct Header {
  uint64_t part_bytes;
  uint64_t table_length;
  // Then the address of each of Flow::variables, which the probes fill in; then the table.
};

inline constexpr uint32_t kCursorBytes = 16;  // a part starts with the count of bytes that its warp wanted

struct Record {
  uint32_t instruction;
  LaneMask active;
  LaneMask executed;
  uint32_t clock;
  // Then, for an access, each lane's generic address.
};

inline constexpr uint32_t kLongestRecord = sizeof(Record) + sizeof(Lanes<uint64_t>);

inline uint64_t table_offset(const Kernel& kernel) {
  return sizeof(Header) + sizeof(uint64_t) * kernel.flow.variables.size();
}

bool has_addresses(const ptx::Instruction& instruction);

}  // namespace full_log

std::string with_full_probes(const Kernel& kernel);

// A buffer, and where the GPU put it.
struct PlacedRegion {
  Region region;
  uint64_t address;
};

class FullLog {
 public:
  FullLog(const Kernel& kernel, const LaunchShape& shape, std::set<uint64_t> blocks, uint64_t most_bytes);

  uint64_t bytes() const { return first_part_ + blocks_.size() * shape_.warps_per_block() * part_bytes_; }
  std::string start() const;  // what the log must begin with; the rest is zeros

  // Fills in the trace's regions and details. Throws InputError if the log makes no sense.
  void read(std::string_view log, const std::vector<PlacedRegion>& buffers, Trace& trace) const;

 private:
  const Kernel& kernel_;
  LaunchShape shape_;
  std::set<uint64_t> blocks_;
  uint64_t first_part_;
  uint64_t part_bytes_;
};

}  // namespace warploom::gpu
