// Times a tile kernel's launches by the threads that the tile compiler makes of it. Only the model's sample of their
// blocks is run, and what they write is taken back: results come from the tile interpreter.
#pragma once

#include "app/cuda/runtime.h"
#include "app/run/code.h"

namespace warploom::runtime {

class TileTimer {
 public:
  // Call it before the launch has changed anything. Nothing if its threads cannot be simulated.
  std::optional<uint64_t> cycles_of(Runtime& runtime, const Function& function, const Launch& launch);

 private:
  std::optional<uint64_t> time(Runtime& runtime, Inputs inputs, std::vector<Address> addresses) const;

  std::optional<std::shared_ptr<const app::Code>> threads_;  // null if there are none
  // Launches that differ only in where their arrays lie are given one time.
  std::vector<std::pair<Launch, std::optional<uint64_t>>> timed_;
};

}  // namespace warploom::runtime
