// An SM's ways to constants. A load (LDC) goes through a cache that serves one address at a time. An instruction
// that has a constant for an operand reads it from its scheduler's own small cache. Both are empty at a launch.
#pragma once

#include <span>
#include <unordered_map>

#include "sim/device/occupancy.h"
#include "sim/timing/memory_system.h"
#include "sim/timing/steps.h"

namespace warploom::timing {

class ConstantCaches {
 public:
  ConstantCaches(const Profile& gpu, MemorySystem& memory, Server& address_unit, int operand_lines)
      : gpu_(gpu), memory_(memory), address_unit_(address_unit), operands_(size_t(operand_lines) * kSchedulers, -1) {}

  // Both return when the value is there. `lines` are the program's own constants: arguments come with the launch.
  Cycle load(Cycle now, const Step& step, int passes, std::span<const Line> lines);
  Cycle operand(Cycle now, int scheduler, const Step& step);

  double busy() const { return busy_; }  // of the address unit's cycles

 private:
  double from_l2() const;  // to the cache behind

  const Profile& gpu_;
  MemorySystem& memory_;
  Server& address_unit_;
  double busy_ = 0;
  std::unordered_map<uint64_t, double> loaded_;  // by line: when it came
  std::unordered_map<uint64_t, double> behind_;  // the same for the cache behind, whose lines are longer
  std::vector<Cycle> operands_;                  // the same by Step::constant_line and scheduler
};

}  // namespace warploom::timing
