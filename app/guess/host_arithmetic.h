// Turns the arithmetic of host code into a scenario's expressions.
#pragma once

#include <map>
#include <set>
#include <string>

#include "app/scenario/number.h"
#include "sim/source/syntax.h"

namespace warploom::app {

// Everything here throws InputError if the code is more than arithmetic.
struct HostArithmetic {
  // Names are replaced by their definitions, until one is a plain number. That one becomes a constant.
  std::string expression(std::string_view code);
  Number value_of(const std::string& expression) const;

  std::map<std::string, std::string> definitions;  // as C++, such as "n" or "grid.x"
  std::set<std::string> fixed;                     // the kernel has these compiled in, so no slider may change them
  Settings constants;
  std::set<std::string> unknown;  // those of the constants that the code gives no value

 private:
  std::string rewritten(std::string_view code, int depth);
  std::string rewritten(source::Node node, int depth);
  std::string rewritten_name(const std::string& name, int depth);
  std::string converted(std::string_view type, source::Node value, int depth);
};

}  // namespace warploom::app
