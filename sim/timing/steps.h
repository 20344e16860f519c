// Machine instructions as an SM sees them: a pipe, a pause, and counters to wait on and to hold.
#pragma once

#include <vector>

#include "sim/device/profile.h"
#include "sim/kernel/kernel.h"
#include "sim/sass/kinds.h"
#include "sim/timing/duties.h"
#include "sim/timing/register_banks.h"
#include "sim/trace/trace.h"

namespace warploom::timing {

// Each scheduler has its own of those up to `index`. The SM has one of each of the others.
// From `multiply` to `fp16` are three uses of one pipe, the FMA pipe.
enum class Pipe : uint8_t {
  none,
  uniform,
  integer,
  multiply,
  fp32,
  fp16,
  fp64,
  special,
  tensor,
  index,
  load_store,
  constant
};
inline constexpr int kPipes = 12;

// Whether its instructions go through their scheduler's queue.
constexpr bool is_queued(Pipe pipe) { return pipe >= Pipe::index; }

struct Step {
  static constexpr int kMostSpilledWords = 4;

  sass::Kind kind;
  Pipe pipe;
  Stall wait;       // what a warp that needs its result is said to wait for
  float interval;   // cycles for which it keeps its pipe
  uint8_t pause;    // cycles before the warp's next instruction
  uint8_t awaited;  // a bit for each counter
  uint8_t result_counter;
  uint8_t operand_counter;
  bool bypasses_l1;
  bool is_aggregated;
  bool is_float_atomic;
  bool prints;
  bool reads_time;
  bool sleeps;
  uint8_t spilled_words;  // if it saves or restores registers: how many, and from where in the thread's stack
  uint16_t first_spilled;
  uint16_t latency;  // where that is fixed
  int32_t origin;    // the PTX instruction that answers for it
  int32_t queue;     // which of a warp's lists of requests it takes from, or -1
  BankUse banks;
  int16_t constant_line;  // which of the kernel's lines of constants an operand comes from, or -1
  bool is_own_constant;   // the program's, and not an argument
  bool is_spinning_swap;
  uint8_t matrices;         // that it loads or stores, each of which was a request of its own
  float least_passes;       // through the load and store unit
  uint8_t operand_cycles;   // to hand that unit its registers
  bool is_narrow;           // it moves less than a word for each lane
  uint16_t table_line = 0;  // of the compiler's own constants, such as a switch's targets; 0 if it loads none
  bool has_duty = false;
};

struct Steps {
  Steps(const Kernel& kernel, const Profile& gpu);

  std::vector<Step> all;
  std::vector<int32_t> queue_of;  // by PTX instruction
  int queues = 0;
  int constant_lines = 0;
  Duties duties;
};

}  // namespace warploom::timing
