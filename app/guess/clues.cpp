#include "app/guess/clues.h"

#include <algorithm>

#include "app/guess/names.h"
#include "app/run/source_constants.h"
#include "sim/core/source_text.h"

namespace warploom::app {
namespace {

// A variable that is also written, such as a counter, is meant to start at zero.
void keep_read_variables(const Kernel& kernel, Draft& draft) {
  const Usage usage = usage_of(kernel, draft);
  std::erase_if(draft.variables, [&](const Draft::Argument& it) {
    const bool is_used = std::ranges::any_of(kernel.flow.variables, [&](int variable) {
      return ptx::readable_name(kernel.module->variables[variable].name) == it.name;
    });
    return !is_used || (usage.arrays.contains(it.name) && usage.arrays.at(it.name).is_written());
  });
}

// Cooperative groups read all three axes to number a block's threads, however many the kernel means to have.
void forget_axes_of_libraries(const Sources& sources, Usage& usage) {
  for (const int axis : {1, 2}) {
    const bool is_users = std::ranges::any_of(sources.files, [&](const gpu::SourceFile& it) {
      return std::ranges::any_of(std::array{"Idx.", "Dim.", "index().", "id."}, [&](std::string part) {
        return it.text.find(part += "xyz"[axis]) != std::string::npos;
      });
    });
    if (!is_users && !usage.axes[axis].of_blocks) usage.axes[axis] = {};
  }
}

}  // namespace

Clues::Clues(const Code& code, const Sources& sources, Draft guess) : first(std::move(guess)) {
  const Kernel& kernel = *code.threads;
  keep_read_variables(kernel, first);
  usage = usage_of(kernel, first);
  forget_axes_of_libraries(sources, usage);
  most_threads = kernel.entry().required_threads ? kernel.entry().required_threads : kernel.entry().max_threads;
  kernel.flow.for_each_instruction(
      [&](int i) { uses_warps |= kernel.instruction(i).traits().control == ptx::Control::warp_sync; });
  for (const int index : kernel.flow.variables) {
    const ptx::Variable& it = kernel.module->variables[index];
    if (it.space != ptx::Space::shared || it.bytes == 0) continue;
    shared_extents.insert(it.shape.begin(), it.shape.end());
    shared_extents.insert(int64_t(it.bytes) / (it.element_bytes > 0 ? it.element_bytes : 4));
  }

  SourceConstants known(sources);
  const size_t angle = std::min(first.kernel.find('<'), first.kernel.size());
  const std::string name = first.kernel.substr(0, angle);
  std::vector<std::string> arguments;
  if (angle + 2 < first.kernel.size())
    arguments = parts_of_list(first.kernel.substr(angle + 1, first.kernel.size() - angle - 2));
  expects_order = has_one_of(name, "merge search sorted intersect");
  for (const SourceConstants::File& file : known.files()) {
    for (const source::Function& function : source::functions_in(file.syntax.root())) {
      if (function.name != name) continue;
      for (const source::Node use : function.body().all({"identifier"})) {
        const std::string word(use.text());
        expects_order |= has_one_of(word, "mid middle merge search") || word.find("co_rank") != std::string::npos;
        const SourceConstants::Values values =
            known.values_of(word, {use, function.template_parameters.parent(), arguments});
        if (values.size() == 1) constants.emplace(word, *values.begin());
      }
    }
  }
}

std::optional<int64_t> Clues::constant_about(std::string_view words) const {
  const auto found = std::ranges::find_if(constants, [&](const auto& it) { return has_one_of(it.first, words); });
  return found == constants.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace warploom::app
