#include "sim/trace/record.h"

#include <algorithm>

namespace warploom::runtime {

std::string short_name(std::string_view name) {
  constexpr size_t kLongestWholeName = 60;
  if (name.size() <= kLongestWholeName) return std::string(name);
  std::string outside;  // of all brackets
  int depth = 0;
  for (const char letter : name) {
    depth += int(letter == '<' || letter == '(');
    if (depth == 0) outside += letter;
    depth = std::max(depth - int(letter == '>' || letter == ')'), 0);
  }
  const size_t first = outside.find("::");
  if (first != std::string::npos) outside.erase(first, outside.rfind("::") - first);
  return name.ends_with('>') ? outside + "<...>" : outside;
}

}  // namespace warploom::runtime
