#include "gpu/compile/host_code.h"

#include <algorithm>

#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::gpu {
namespace {

// The head is what stands before a `{` or a `;`.
bool is_host_function(std::string_view head) {
  const auto has = [&](std::string_view word) { return head.find(word) != std::string_view::npos; };
  const size_t parameters = head.find('(');
  if (parameters == std::string_view::npos || has("__global__") || has("__device__") || has("__tile") ||
      has("__constant__"))
    return false;
  const std::string_view before =
      head.substr(head.starts_with("template") ? std::min(head.find('>'), parameters) : 0, parameters);
  return before.substr(0, before.find('(')).find('=') == std::string_view::npos && !has("constexpr") &&
         !has("typedef") && !has("static_assert") && !has("__align__") && !has("alignas");
}

}  // namespace

std::string without_host_code(const std::string& source) {
  const std::string code = only_code(source);
  std::string result = source;
  for (size_t start = code.find_first_not_of(" \t\n;}"); start < code.size();) {
    size_t end = std::min(code.find_first_of("{;", start), code.size() - 1);
    const std::string_view head = std::string_view(code).substr(start, end - start);
    const bool opens_scope =
        head.starts_with("namespace") || (head.starts_with("extern") && head.find('(') == std::string_view::npos);
    if (code[end] == '{' && !opens_scope) end = std::min(closing_bracket(code, end), code.size() - 1);
    if (is_host_function(head))
      std::replace_if(&result[start], &result[end + 1], [](char c) { return c != '\n'; }, ' ');
    start = code.find_first_not_of(" \t\n;}", end + 1);
  }
  return result;
}

}  // namespace warploom::gpu
