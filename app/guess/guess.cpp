#include "app/guess/guess.h"

#include <algorithm>

#include "app/guess/host_launch.h"
#include "app/scenario/table.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

// `cells` is a buffer's likely count, and `side` an integer's likely value.
Draft::Argument guess_argument(const Signature::Parameter& it, const std::string& cells, const std::string& side) {
  const std::string name = lower_case(it.name);
  if (!it.is_pointer)
    return {it.name, it.element, false,
            is_float(it.element)                          ? "2.0"
            : has_any(name, {"stride", "step", "offset"}) ? "1"
                                                          : side};
  const bool is_output = !it.is_const && (has_any(name, {"out", "res", "dst", "dest", "sum"}) || name == "c");
  return {it.name, it.element, true, it.width > 1 ? fmt::format("{} * {}", cells, it.width) : cells,
          is_output ? "" : "i % 7"};
}

void guess_from_signature(const Signature& kernel, Draft& draft) {
  const bool is_2d = has_any(kernel.body, {"Idx.y", "id.y"});
  const auto on_each_axis = [&](const std::string& size) { return is_2d ? size + ", " + size : size; };
  draft.grid = on_each_axis("(n + block - 1) / block");
  if (!kernel.is_tile) draft.block = on_each_axis("block");
  if (has_any(kernel.body, {"extern"})) draft.shared_bytes = is_2d ? "8 * block * block" : "8 * block";
  for (const Signature::Parameter& it : kernel.parameters)
    draft.arguments.push_back(guess_argument(it, is_2d ? "n * n" : "n", "n"));
  if (is_2d) {
    draft.constants = {{"n", "64", "min = 1, max = 512"}, {"block", "16", "choices = [4, 8, 16, 32]"}};
  } else {
    draft.constants = {{"n", "1024", "min = 1, max = 65536, log = true"},
                       {"block", "128", "choices = [32, 64, 128, 256, 512, 1024]"}};
  }
}

// What the host code leaves open is made to fit the launch's threads.
void follow(const HostLaunch& launch, const Signature& kernel, Draft& draft) {
  if (!launch.template_arguments.empty()) draft.kernel = kernel.name + launch.template_arguments;
  draft.grid = listed(launch.grid);
  if (!kernel.is_tile) draft.block = listed(launch.block);
  draft.shared_bytes = launch.shared_bytes;
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    Draft::Argument& argument = draft.arguments.emplace_back(
        guess_argument(kernel.parameters[i], std::to_string(launch.threads), std::to_string(launch.threads_across)));
    if (!launch.arguments[i].empty()) argument.size = launch.arguments[i];
  }
  for (const auto& [name, value] : launch.constants) {
    const bool slides = !value.is_real && value.integer > 0 && value.integer < int64_t{1} << 40;
    draft.constants.push_back({name, value.is_real ? fmt::format("{:#}", value.real) : value.to_string(),
                               slides ? fmt::format("min = 1, max = {}, log = true", 4 * value.integer) : ""});
  }
}

}  // namespace

Draft guess_launch(const std::string& file, std::string_view source, const std::string& kernel,
                   std::string_view host_code) {
  const std::vector<Signature> all = signatures_in(file, source);
  if (all.empty()) refuse("source.no_kernel"_id, {{"file", file}});
  if (host_code.empty()) host_code = source;
  Draft draft{.source = file};
  std::ranges::transform(all, std::back_inserter(draft.kernels), &Signature::name);
  const std::string name = kernel.empty() ? first_launched(host_code) : kernel.substr(0, kernel.find('<'));
  auto chosen = std::ranges::find(all, name, &Signature::name);
  if (chosen == all.end() && !kernel.empty())
    refuse("source.no_such_kernel"_id, {{"file", file}, {"kernel", kernel}, {"kernels", listed(draft.kernels)}});
  if (chosen == all.end()) chosen = all.begin();

  draft.kernel = chosen->name + chosen->template_arguments;
  const std::optional<HostLaunch> launch = read_launch(host_code, *chosen, all.size() == 1);
  launch ? follow(*launch, *chosen, draft) : guess_from_signature(*chosen, draft);
  if (kernel.find('<') != std::string::npos) draft.kernel = kernel;
  return draft;
}

}  // namespace warploom::app
