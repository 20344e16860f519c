// The names that a fragment uses and does not declare, with what its use of each says about it.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "sim/source/syntax.h"

namespace warploom::app {

struct Undeclared {
  std::string name;
  int subscripts = 0;       // 1 for a pointer of any kind, and 2 for `a[i][j]`
  bool is_integer = false;  // it, or each of its elements
  bool is_called = false;
  bool is_assigned = false;
  bool has_address_taken = false;
  bool is_a_condition = false;    // all by itself
  std::set<std::string> members;  // that it or its elements have
  bool has_indexed_members = false;

  bool is_macro() const;
};

// In the order of their first use. `text` is what the tree was made of.
std::vector<Undeclared> undeclared_in(const source::Syntax& syntax, std::string_view text);

}  // namespace warploom::app
