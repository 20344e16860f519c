#include "app/guess/guess.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/guess/constants.h"
#include "app/guess/host_launch.h"
#include "app/guess/launch_notes.h"
#include "app/guess/names.h"
#include "app/guess/size_formula.h"
#include "app/guess/undeclared.h"
#include "app/text/encoding.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr size_t kMostHeadersRead = 64;
constexpr int64_t kFewestBlocks = 4;

// A buffer's likely count, and an integer's likely value.
struct Likely {
  std::string cells;
  std::string side;
};

std::string value_for_each_struct(const Signature::Parameter& member, size_t position) {
  if (!is_float(member.element))
    return member.element == Element::u64 ? "0" : bytes_of(member.element) == 1 ? "1" : "i % 7";
  return fmt::format("{}random(i, {})", has_one_of(member.name, "m mass w weight") ? "1 + " : "", position);
}

Draft::Argument guess_argument(const Signature::Parameter& it, const std::string& name, const Likely& likely) {
  Draft::Argument argument{.name = name, .element = it.element, .is_buffer = it.is_pointer, .guesses_size = true};
  for (const Signature::Parameter& member : it.members) {
    Draft::Argument field = guess_argument(member, name + member.name, likely);
    if (it.is_pointer) field.size = value_for_each_struct(member, argument.fields.size());
    if (field.is_padding()) field = {.name = field.name, .element = field.element, .size = "0", .repeat = field.repeat};
    argument.fields.push_back(std::move(field));
  }
  if (it.is_pointer) {
    argument.size = it.width > 1 ? fmt::format("{} * {}", it.width, as_factor(likely.cells)) : likely.cells;
    argument.init = !it.is_const && sounds_like_an_output(name) ? "" : "i % 7";
    argument.guesses_init = true;
    // A struct of long arrays comes alone.
    if (std::ranges::any_of(it.members, [](const Signature::Parameter& member) { return member.width >= 256; }))
      argument.size = "1";
  } else if (it.width > 1) {
    argument.repeat = it.width;
    argument.size = "1 + i % 3";
  } else if (is_float(it.element)) {
    argument.size = real_value_for(name);
  } else {
    const std::optional<int64_t> small = has_one_of(name, "stride step") ? 1 : small_value_for(name);
    argument.size = small ? std::to_string(*small) : bytes_of(it.element) == 1 ? "1" : likely.side;
  }
  return argument;
}

void guess_inputs(const Signature& kernel, const Likely& likely, Draft& draft) {
  for (const Signature::Parameter& it : kernel.parameters)
    draft.arguments.push_back(guess_argument(it, it.name, likely));
  for (Signature::Parameter it : kernel.variables) {
    if (std::ranges::count(kernel.parameters, it.name, &Signature::Parameter::name) > 0) continue;
    Draft::Argument& variable = draft.variables.emplace_back(guess_argument(it, it.name, likely));
    if (!it.is_pointer) continue;
    if (it.width > 1) it.extents.push_back(it.width);
    variable.size = fmt::to_string(fmt::join(it.extents, ", "));
    variable.init = "1 + i % 3";
    variable.guesses_size = false;
  }
}

// Fills in the grid and the block, where the source gives none.
Likely guess_shape(const Signature& kernel, Draft& draft) {
  const bool is_2d = kernel.body.find("Idx.y") != std::string::npos || kernel.body.find("id.y") != std::string::npos;
  const bool has_no_block = draft.block.empty() && (!kernel.is_tile || draft.grid.empty());
  if (has_no_block) {
    guess_constant(draft, "block", is_2d ? 16 : 128,
                   is_2d ? "choices = [4, 8, 16, 32]" : "choices = [32, 64, 128, 256, 512, 1024]");
    draft.block = is_2d ? "block, block" : "block";
  }
  const std::vector<std::string> block = parts_of_list(draft.block);
  Likely likely;
  if (draft.grid.empty()) {
    guess_constant(draft, "n", is_2d ? 64 : 1024, slider_up_to(is_2d ? 512 : 65536));
    draft.grid = rounded_up_quotient("n", block.front());
    if (is_2d) draft.grid += ", " + rounded_up_quotient("n", block.size() > 1 ? block[1] : "1");
    draft.guessed.insert("grid");
    likely = {is_2d ? "n * n" : "n", "n"};
  } else {
    const auto product_of = [&](std::vector<std::string> sizes) {
      std::ranges::transform(sizes, sizes.begin(), as_factor);
      const std::string text = fmt::to_string(fmt::join(sizes, " * "));
      return value_in({}, text) ? std::to_string(*value_in({}, text)) : text;
    };
    likely = {product_of(parts_of_list(draft.grid + ", " + draft.block)),
              product_of({parts_of_list(draft.grid).front(), block.empty() ? "1" : block.front()})};
  }
  if (kernel.is_tile) draft.block.clear();
  return likely;
}

// A size that the host code is given from elsewhere should fill a few blocks.
void take_constants(const HostLaunch& launch, Draft& draft) {
  for (const auto& [name, value] : launch.constants) {
    Draft::Constant& it =
        draft.constants.emplace_back(name, value.is_real ? fmt::format("{:#}", value.real) : value.to_string());
    int64_t number = value.is_real ? 0 : value.integer;
    if (launch.unknown.contains(name)) {
      draft.guessed.insert(name);
      const auto axis =
          std::ranges::find_if(launch.grid, [&](const auto& size) { return mentions_name(size, it.name); });
      for (int tries = 0; tries < 6 && axis != launch.grid.end() && !mentions_name(draft.block, name); ++tries) {
        Draft whole = draft;
        for (const auto& [other, its] : launch.constants) {
          if (constant_named(whole, other) == nullptr) whole.constants.push_back({other, its.to_string()});
        }
        if (value_in(whole, *axis).value_or(kFewestBlocks) < kFewestBlocks) it.value = std::to_string(number *= 2);
      }
    }
    if (number > 0 && number < int64_t{1} << 40) it.slider = fmt::format("min = 1, max = {}, log = true", 4 * number);
  }
}

// The values that the host lists are taken if they fill the input exactly.
void take_values(const std::string& values, Draft::Argument& input, const Draft& draft) {
  const int64_t count = std::ssize(parts_of_list(values));
  if (count == 0 || !input.fields.empty() || (count > 1) != input.is_buffer) return;
  int64_t wanted = 1;
  for (const std::string& size : parts_of_list(input.size)) wanted *= value_in(draft, size).value_or(0);
  if (input.is_buffer && !input.guesses_size && wanted != count) return;
  if (input.guesses_size) input.size = input.is_buffer ? std::to_string(count) : values;
  if (input.is_buffer) input.init = values;
  input.guesses_size = input.guesses_init = false;
}

void take_inputs(const HostLaunch& launch, Draft& draft) {
  for (size_t i = 0; i < draft.arguments.size(); ++i) {
    Draft::Argument& argument = draft.arguments[i];
    if (!launch.arguments[i].empty()) argument.size = launch.arguments[i];
    argument.guesses_size = launch.arguments[i].empty();
    take_values(launch.contents[i], argument, draft);
  }
  for (Draft::Argument& it : draft.variables) take_values(launch.variables.at(it.name), it, draft);
}

Signature kernel_to_launch(const std::vector<Signature>& all, const std::string& kernel, std::string_view host_code,
                           const Draft& draft) {
  const std::string name = kernel.empty() ? first_launched(host_code) : kernel.substr(0, kernel.find('<'));
  const auto chosen = std::ranges::find(all, name, &Signature::name);
  if (chosen == all.end() && !kernel.empty())
    refuse("source.no_such_kernel"_id,
           {{"file", draft.source}, {"kernel", kernel}, {"kernels", listed(draft.kernels)}});
  return chosen == all.end() ? all.front() : *chosen;
}

// The texts of the headers that a file includes, at any depth. It notes the folders that it had to look in.
void gather_headers(const std::string& path, std::string_view text, const FileReader& read, std::set<std::string>& seen,
                    std::vector<std::string>& folders, std::string& headers) {
  static const std::vector<std::string> usual{"include", "inc", "common", "../include", "../inc", "../common", ".."};
  for (const auto& [written, header] : includes_of(path, text, usual)) {
    if (seen.contains(written) || seen.size() >= kMostHeadersRead || written.find('.') == std::string::npos) continue;
    try {
      const std::string own = decode_text(read(header));
      seen.insert(written);
      const std::string folder = header.substr(0, header.size() - std::min(header.size(), written.size() + 1));
      const bool is_beside = header == tidy_path((os::Path(path).parent_path() / written).string());
      if (!is_beside && std::ranges::count(folders, folder) == 0) folders.push_back(folder);
      gather_headers(header, own, read, seen, folders, headers);
      headers += own + "\n";
    } catch (const InputError&) {
      continue;  // it is elsewhere, or it is the toolkit's
    }
  }
}

}  // namespace

Draft guess_launch(const std::string& file, std::string_view source, const std::string& kernel,
                   std::string_view pasted) {
  const std::vector<Signature> all = signatures_in(file, source);
  if (all.empty()) refuse("source.no_kernel"_id, {{"file", file}});
  Draft draft{.source = file};
  std::ranges::transform(all, std::back_inserter(draft.kernels), &Signature::name);
  NotedLaunch host{std::string(pasted.empty() ? source : pasted)};
  Signature chosen = kernel_to_launch(all, kernel, host.host_code, draft);
  if (first_launched(host.host_code).empty()) host = noted_launch(host.host_code, chosen.name, !pasted.empty());

  std::optional<HostLaunch> launch = read_launch(host.host_code, chosen, all.size() == 1);
  std::string instance = kernel.substr(std::min(kernel.find('<'), kernel.size()));
  if (instance.empty() && launch) instance = launch->template_arguments;
  draft.kernel = chosen.name + (instance.empty() ? chosen.template_arguments : instance);
  if (!instance.empty()) {
    chosen = kernel_to_launch(signatures_in(file, source, instance), chosen.name, "", draft);
    launch = read_launch(host.host_code, chosen, all.size() == 1);
  }

  if (launch) {
    if (host.has_grid) draft.grid = listed(launch->grid);
    if (host.has_block && !chosen.is_tile) draft.block = listed(launch->block);
    draft.shared_bytes = launch->shared_bytes;
    take_constants(*launch, draft);
    // Such as the names in `<<<blocks, threads>>>`, if nothing gives them a value.
    for (const std::string& name : launch->unknown) {
      if (Undeclared{name}.is_macro() && mentions_name(only_code(source), name) && !pasted.empty()) continue;
      if (mentions_name(draft.block, name)) draft.guessed.insert({"block", "grid"});
      if (std::ranges::count(launch->grid, name) > 0 && !mentions_name(listed(launch->arguments), name))
        draft.guessed.insert("grid");
    }
  }
  guess_inputs(chosen, guess_shape(chosen, draft), draft);
  if (launch) take_inputs(*launch, draft);
  // A launch in code that gives no shared memory has a mistake, but a note may just leave it out.
  const bool is_launched = launch && !first_launched(pasted.empty() ? source : pasted).empty();
  if (!is_launched && draft.shared_bytes.empty() && mentions_name(source, "extern") &&
      mentions_name(source, "__shared__")) {
    if (mentions_name(chosen.body, "extern")) draft.shared_bytes = "8192";
    draft.guessed.insert("shared_bytes");
  }
  return draft;
}

Draft guess_for_file(const std::string& file, const FileReader& read, const std::string& kernel) {
  const std::string source = decode_text(read(file));
  std::set<std::string> seen;
  std::vector<std::string> folders;
  std::string headers;
  gather_headers(file, source, read, seen, folders, headers);
  // A header's kernels are seldom the one that is meant.
  std::string wanted = kernel.empty() ? first_launched(source) : kernel;
  const std::vector<Signature> own = signatures_in(file, source);
  const std::vector<Signature> all = signatures_in(file, headers + source);
  if (kernel.empty() && std::ranges::count(all, wanted, &Signature::name) == 0)
    wanted = own.empty() ? "" : own.front().name;
  Draft draft = guess_launch(file, headers + source, wanted);
  draft.include = listed(folders);
  return draft;
}

}  // namespace warploom::app
