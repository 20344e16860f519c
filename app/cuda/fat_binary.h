// The device code that nvcc puts into a program, as a fat binary.
#pragma once

#include "app/cuda/memory.h"

namespace warploom::runtime {

struct DeviceCode {
  std::vector<std::string> ptx;  // one text, or with `needs_linking` one for each source
  bool needs_linking = false;    // it was compiled with -rdc=true
  std::string tile_ir;           // instead
};

// The user's files get the names that findings and traces show. Throws InputError.
DeviceCode read_fat_binary(Memory& memory, const Host& host, Address binary);

}  // namespace warploom::runtime
