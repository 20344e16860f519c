// What a machine instruction has to do with other warps and with the asynchronous units, beyond what its Step says.
#pragma once

#include <vector>

#include "sim/device/profile.h"
#include "sim/timing/itinerary.h"
#include "sim/timing/polls.h"

namespace warploom::timing {

struct Cue;
struct Step;

struct Duty {
  enum class Kind : uint8_t {
    none,
    // The warp's cues say what these do.
    barrier,
    signal,  // to an mbarrier or the cluster's barrier, or a bulk copy
    access,  // in a kernel that polls
    // These act alone.
    copy,  // cp.async
    commit_copies,
    commit_bulk,
    await_group,
    product,  // wgmma
    await_products,
    block_fence,
    fence,
  };

  Kind kind = Kind::none;
  uint8_t groups_left = 0;  // for a wait
  uint8_t counter = 0;      // that a wait looks at
  bool ends_group = false;  // these three are for a product
  bool reads_a = false;     // from shared memory, and not from registers
  uint16_t columns = 0;
  int32_t key = 0;  // the same for a cued instruction and the PTX that it came from

  bool is_cued() const { return kind >= Kind::barrier && kind <= Kind::access; }
};

bool is_block_barrier(const ptx::Instruction& instruction);

class Duties {
 public:
  explicit Duties(const Kernel& kernel) : kernel_(kernel), polls_(kernel) {}

  // It also corrects the steps of the instructions that it knows.
  void assign(const Profile& gpu, std::vector<Step>& steps);

  const Duty& operator[](int step) const { return all_[step]; }
  const Polls& polls() const { return polls_; }

  // Says at which of the itinerary's instructions the warp acts on each cue. That is plain when the machine code
  // has a cued instruction for each execution. But it also passes those that a predicate turns off, and the itinerary
  // may stray. Whatever happens, every cue gets a place, and their order is kept.
  void place(std::vector<Cue>& cues, const Itinerary& itinerary) const;

 private:
  const Kernel& kernel_;
  Polls polls_;
  std::vector<Duty> all_;
  std::vector<int32_t> keys_;         // by PTX instruction
  std::vector<Duty::Kind> kinds_;     // by key
  std::vector<int32_t> cued_;         // the steps that are
  std::vector<int32_t> cued_before_;  // by step
};

}  // namespace warploom::timing
