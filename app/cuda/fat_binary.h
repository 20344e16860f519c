// The device code that nvcc puts into a program, as a fat binary.
#pragma once

#include "app/cuda/memory.h"

namespace warploom::runtime {

struct DeviceCode {
  std::vector<std::string> ptx;  // one text, or with `needs_linking` one for each source
  bool needs_linking = false;    // it was compiled with -rdc=true
  std::string tile_ir;           // instead
  std::string cubin;             // of the PTX, if that has been assembled already
};

// The user's files get the names that findings and traces show. Throws InputError.
DeviceCode read_fat_binary(Memory& memory, const Host& host, Address binary);
// One with no wrapper, as a file has it.
DeviceCode read_bare_fat_binary(Memory& memory, const Host& host, Address start);

std::string ptx_with_shown_names(std::string ptx, const Host& host);
// Whatever follows the bytecode is dropped.
std::string tile_ir_with_shown_names(std::string bytecode, const Host& host);

}  // namespace warploom::runtime
