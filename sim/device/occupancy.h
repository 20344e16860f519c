// How many blocks fit on an SM at once, and whether the GPU would accept a launch at all.
#pragma once

#include "sim/core/geometry.h"
#include "sim/core/message.h"
#include "sim/device/profile.h"

namespace warploom {

inline constexpr int kSchedulers = 4;  // in each SM; each has a quarter of the registers
inline constexpr int kMostThreadsInBlock = 1024;
inline constexpr int kFirstWithClusters = 90;  // of the architectures; it is the first with tensor maps too
inline constexpr int kMostBlocksInCluster = 16;
inline constexpr int kPortableBlocksInCluster = 8;  // a program must ask for more
inline constexpr int kMostRegisters = 255;
// A kernel may ask that only some percentage of the most shared memory be carved out of L1.
inline constexpr int kNoCarveout = -1;

struct BlockNeeds {
  int threads = 0;
  int registers = 0;  // for each thread
  int shared_bytes = 0;
  int barriers = 1;
  int carveout = kNoCarveout;
};

struct Occupancy {
  enum class Limiter : uint8_t { threads, registers, shared_memory, blocks, barriers };
  int blocks_per_sm = 0;
  double possible = 0;  // of the SM's warp slots
  Limiter limiter = Limiter::threads;
  int carveout = kNoCarveout;
  int carved_out_bytes = 0;  // what the SM takes from L1 for shared memory
};

MessageId words_for(Occupancy::Limiter limiter);

Occupancy occupancy_of(const Profile& gpu, const BlockNeeds& needs);

// A block's shared memory as the SM allots it.
int allotted_shared_bytes(const Profile& gpu, int shared_bytes);

// Both throw InputError, saying which limit is passed.
void require_valid(const LaunchShape& shape);
void require_room(const Profile& gpu, const BlockNeeds& needs);

}  // namespace warploom
