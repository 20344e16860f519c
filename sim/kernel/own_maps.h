// A tile kernel whose tensor maps differ from block to block makes them itself, in room that it is given.
#pragma once

#include "sim/kernel/kernel.h"

namespace warploom {

struct OwnMaps {
  int count = 0;           // that each block makes
  uint32_t parameter = 0;  // the offset of the hidden one that holds the room's address
};

std::optional<OwnMaps> own_maps_of(const Kernel& kernel);

}  // namespace warploom
