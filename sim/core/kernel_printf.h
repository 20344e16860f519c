// A kernel's printf, which is not C's. The GPU copies out one argument for each conversion that it knows. Later the
// driver cuts the format after each conversion that it knows, and gives each piece with one argument to the host's
// printf. A conversion that either does not know throws the two out of step.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace warploom {

inline constexpr int kMostPrintfArguments = 32;

struct KernelPrintf {
  std::string text;
  int arguments = 0;             // that the format asks for
  std::string_view unsupported;  // the first conversion that C has and a kernel does not, such as "%zu"
};

// `next` gives the bits of the next argument, and `text_at` the text at an address.
KernelPrintf print_as_a_gpu_does(std::string_view format, const std::function<uint64_t(int bytes)>& next,
                                 const std::function<std::string(uint64_t)>& text_at);

}  // namespace warploom
