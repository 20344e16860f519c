#include "app/guess/constants.h"

#include <algorithm>

#include "app/scenario/expression.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"

namespace warploom::app {

Draft::Constant* constant_named(Draft& draft, std::string_view name) {
  const auto found = std::ranges::find(draft.constants, name, &Draft::Constant::name);
  return found == draft.constants.end() ? nullptr : &*found;
}

std::string guess_constant(Draft& draft, const std::string& name, int64_t value, const std::string& slider) {
  Draft::Constant* constant = constant_named(draft, name);
  if (constant != nullptr && (constant->is_macro || !draft.guessed.contains(name))) return name;
  if (constant == nullptr) constant = &draft.constants.emplace_back();
  *constant = {name, std::to_string(value), slider};
  draft.guessed.insert(name);
  return name;
}

std::string slider_up_to(int64_t most) {
  return fmt::format("min = 1, max = {}{}", most, most > 512 ? ", log = true" : "");
}

std::optional<int64_t> value_in(const Draft& draft, const std::string& expression) try {
  Scope scope;
  for (const Draft::Constant& it : draft.constants) scope.names[it.name] = Expression(it.value, "").evaluate({});
  return Expression(expression, "").evaluate(scope).whole();
} catch (const InputError&) {
  return std::nullopt;
}

bool mentions_name(std::string_view text, std::string_view name) {
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const size_t end = at + name.size();
    if ((at == 0 || !is_name_letter(text[at - 1])) && (end == text.size() || !is_name_letter(text[end]))) return true;
  }
  return false;
}

void drop_unused_constants(Draft& draft) {
  std::string used = fmt::format("{} {} {}", draft.grid, draft.block, draft.shared_bytes);
  for (const Draft::Argument* it : draft.inputs()) used += fmt::format(" {} {} {}", it->size, it->init, it->offset);
  std::erase_if(draft.constants, [&](const Draft::Constant& it) {
    const bool is_unused = !it.is_macro && !mentions_name(used, it.name);
    if (is_unused && it.name != "block" && it.name != "grid") draft.guessed.erase(it.name);
    return is_unused;
  });
}

}  // namespace warploom::app
