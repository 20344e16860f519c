// Which part of a launch to time. A large launch repeats itself twice over: its SMs do alike, and
// so do its waves of blocks. A sample has fewer of both, and keeps the last, partial wave.
#pragma once

#include <cstdint>

#include "sim/core/geometry.h"
#include "sim/device/profile.h"

namespace warploom::timing {

struct Sample {
  int sms = 0;
  uint64_t blocks = 0;  // the launch's first
  uint64_t waves_left_out = 0;
};

struct Budget {
  uint64_t instructions;
  uint64_t fewest_sms;
};
inline constexpr Budget kAmpleBudget{3'000'000, 2};
// For a launch whose blocks all do the same work.
Budget brief_budget(const Profile& gpu, double instructions_in_launch);

// A cluster needs SMs of one GPC, so those that are left over in each GPC stay idle.
int usable_sms(const Profile& gpu, int cluster_size);

// An SM holds fewer blocks of clusters than others.
int blocks_on_an_sm(const LaunchShape& shape, int blocks_per_sm);

// A sample has whole clusters.
Sample whole_launch(const LaunchShape& shape, const Profile& gpu);
Sample choose_sample(const LaunchShape& shape, const Profile& gpu, int blocks_per_sm, uint64_t instructions_per_cluster,
                     const Budget& budget);

}  // namespace warploom::timing
