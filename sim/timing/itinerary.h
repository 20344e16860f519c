// Turns the PTX segments that a warp visited into the machine code that it would have run.
//
// The machine code is never executed, so its branches cannot be evaluated. Instead the warp goes
// to a copy of each segment that it visited, by the shortest way there.
#pragma once

#include <span>
#include <vector>

#include "sim/timing/activity.h"
#include "sim/timing/copies.h"

namespace warploom::timing {

// Machine instructions that a warp runs one after another.
struct Leg {
  enum class Entry : uint8_t { falls_in, jumps, switches_path };
  int32_t first;
  int32_t end;
  Entry entry;
};
using Itinerary = std::vector<Leg>;

class Navigator {
 public:
  explicit Navigator(const Kernel& kernel);

  Itinerary follow(std::span<const Visit> visits);

 private:
  int visits_left_in_loop(std::span<const int32_t> visits) const;
  int choose_copy(std::span<const int32_t> visits, bool is_switch) const;
  void travel_to(int stretch);
  void enter(int stretch, Leg::Entry entry);
  void leave();

  const ptx::Flow& flow_;
  sass::Graph graph_;
  std::vector<std::vector<Copy>> copies_;
  std::vector<std::vector<std::pair<int, int>>> holdings_;  // by stretch: its segments, and how many copies of each

  Itinerary legs_;
  int at_ = 0;
  std::vector<int> credit_;  // by segment: visits that the code already run stands for
};

}  // namespace warploom::timing
