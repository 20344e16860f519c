// Joins the PTX of separately compiled sources into one module. NVIDIA's linker works only on machine code.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warploom::runtime {

struct Linked {
  std::string ptx;
  std::vector<std::string> kernels;  // by number
};

// What a kernel's address becomes, where device code takes it.
struct KernelAddress {
  uint32_t most_parameter_bytes;
  uint32_t number;  // counted from 1, so that no address is null
};

// Throws InputError if the code calls a function of its own that no source defines.
Linked link_ptx(const std::vector<std::string>& sources);

}  // namespace warploom::runtime
