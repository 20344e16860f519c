// nvcc's flags as users type them, and what they mean for a program that is simulated.
#pragma once

#include <optional>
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
  bool is_separate = false;       // device code is compiled separately, and linked
  std::vector<std::string> rest;  // to pass on
};

// Throws InputError if the program that they ask for could not run on the GPU.
NvccFlags read_nvcc_flags(const std::vector<std::string>& flags, int architecture);

// The whole command line of `warploom nvcc`, which keeps all its words but those that choose what code is made.
struct StandInFlags {
  std::optional<Target> target;  // none if what is asked for is no part of a program, such as a cubin
  bool has_debug_code = false;
  bool names_host_compiler = false;
  std::vector<std::string> rest;
};
StandInFlags read_stand_in_flags(const std::vector<std::string>& words, int architecture);

// The same words, with a standard such as "c++20" in place of an earlier one or of none.
std::vector<std::string> with_at_least(std::string standard, const std::vector<std::string>& words);

}  // namespace warploom::runtime
