// Each reader of outside bytes, with what is then done with its result. InputError is a fine answer to any
// input; every other exception, and every crash, is a bug.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace warploom::test {

struct FuzzTarget {
  std::function<void(std::string_view)> read;
  std::function<std::vector<std::string>()> seeds;  // some inputs that it accepts
};

const std::map<std::string, FuzzTarget>& fuzz_targets();

}  // namespace warploom::test
