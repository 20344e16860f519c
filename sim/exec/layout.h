// Decides where a kernel's registers, constants and variables live while it runs.
#pragma once

#include <climits>
#include <map>
#include <optional>

#include "sim/exec/program.h"

namespace warploom::exec {

class Layout {
 public:
  // Fills in the program's shared variables and its functions' frames.
  Layout(const Kernel& kernel, Program& program);

  void begin_segment(int segment);
  // Gives the slots that the instruction used for the last time to later ones.
  void end_instruction(int instruction);

  Slot of_register(int index);
  // A register that is written only once, with a fixed value, needs no slot of its own.
  void try_to_share(int index, Slot value);
  bool is_ever_read(int index) const { return lives_[index].is_read; }
  // The instruction up to which the slot must keep its value, if that is a later one than the current.
  int last_use_of(Slot slot) const { return slot.bank == Slot::common ? last_uses_.at(slot.offset) : INT_MAX; }
  Slot temporary(int lane_bytes);  // lasts for the current instruction
  Slot lasting(int lane_bytes);    // belongs to the warp
  Slot constant(uint64_t bits, int lane_bytes);
  Slot constant(const Lanes<uint32_t>& values);
  Slot relocated(int variable, int64_t offset, int lane_bytes);  // the address of one that is on the device
  Slot parameter(uint32_t offset, int lane_bytes);
  Slot of_block(const BlockRegister& special);

  // In the variable's own space. For one in a frame it counts from the frame's start, and for a
  // kernel's parameter from the first parameter.
  uint64_t address_of(int variable) const { return addresses_[variable]; }
  bool is_on_the_device(int variable) const;
  bool is_in_frame(int variable) const;
  bool is_kernel_parameter(int variable) const;
  FramePart frame_part(int variable) const;

 private:
  struct Life {
    int segment = -1;
    int last_use = -1;
    int writers = 0;
    bool is_read = false;
    bool lasts = false;  // it holds a value from one segment to another
    std::optional<Slot> slot;
  };

  void find_lives();
  void choose_shared_addressing();
  void place_shared();
  void place_frames();
  Slot fresh_common(int lane_bytes, bool is_fixed = true);

  const Kernel& kernel_;
  Program& program_;
  std::vector<uint64_t> addresses_;
  std::vector<Life> lives_;
  std::map<std::pair<uint64_t, int>, Slot> constants_;
  std::map<std::tuple<int, int64_t, int>, Slot> relocated_;
  std::map<int, std::vector<Slot>> spare_;  // by lane size
  std::vector<Slot> temporaries_;
  std::map<uint32_t, int> last_uses_;  // by offset in the common bank
  int function_ = 0;
};

int lane_bytes_of(ptx::Type type);

}  // namespace warploom::exec
