// nvcc's flags as users type them, and what they mean for a program that is simulated.
#pragma once

#include <string>
#include <vector>

namespace warploom::runtime {

// Rewrites each of nvcc's flags in exec's command line as an option of exec: `-std c++17` becomes `--nvcc=-std=c++17`.
std::vector<std::string> as_options_of_exec(const std::vector<std::string>& words);

// What PTX is made for. "90a" may use what only sm_90 has, and runs on no other GPU.
struct Target {
  int architecture = 0;
  std::string suffix;

  std::string name() const { return std::to_string(architecture) + suffix; }
};

struct NvccFlags {
  Target target;                  // of those that were asked for, the one that the GPU would take
  std::vector<std::string> rest;  // to pass on
};

// Throws InputError if the program that they ask for could not run on the GPU, or in the simulator.
NvccFlags read_nvcc_flags(const std::vector<std::string>& flags, int architecture, size_t sources);

}  // namespace warploom::runtime
