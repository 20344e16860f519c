#include "app/scenario/view_kind.h"

#include <algorithm>
#include <vector>

#include "sim/core/text.h"

namespace warploom::app {

static_assert(std::ranges::all_of(kViews, [](const ViewTraits& it) { return &traits_of(it.kind) == &it; }),
              "the table must be in the order of the enumeration");

std::optional<ViewKind> view_named(std::string_view name) {
  const auto* found = std::ranges::find(kViews, name, &ViewTraits::name);
  return found == kViews.end() ? std::nullopt : std::optional(found->kind);
}

std::string view_names() {
  std::vector<std::string> names;
  names.reserve(kViews.size());
  for (const ViewTraits& view : kViews) names.emplace_back(view.name);
  return listed(names);
}

Message no_such_view(std::string_view name) { return {"view.unknown"_id, {{"name", name}, {"names", view_names()}}}; }

}  // namespace warploom::app
