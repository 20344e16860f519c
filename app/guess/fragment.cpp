#include "app/guess/fragment.h"

#include <algorithm>
#include <array>

#include "app/guess/clipping.h"
#include "app/guess/constants.h"
#include "app/guess/guess.h"
#include "app/guess/names.h"
#include "app/guess/repairs.h"
#include "app/guess/signature.h"
#include "app/guess/undeclared.h"
#include "app/guess/wrapping.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

std::string without_host_code(std::string_view text) {
  return with_parts_rewritten(text, [](std::string_view head, std::string_view whole) {
    const bool is_constant =
        has_word(head, "const constexpr") && head.find('=') < head.find('(') && !has_word(head, "dim3");
    const bool is_for_the_device = has_word(
        head, "__global__ __device__ __constant__ __tile__ __tile_global__ enum namespace struct class typedef using");
    return is_constant || is_for_the_device ? std::string(whole) : as_comment(whole);
  });
}

int64_t value_for_macro(const std::string& name, std::string_view code) {
  if (has_one_of(name, "full all") && has_one_of(name, "mask")) return 0xffffffff;
  if (const std::optional<int64_t> small = has_one_of(name, "block thread") ? std::nullopt : small_value_for(name))
    return *small;
  const bool is_2d = code.find("Idx.y") != std::string_view::npos;
  const bool sizes_shared_memory = std::ranges::any_of(split(code, ';'), [&](std::string_view statement) {
    return has_word(statement, "__shared__") && has_word(statement, name);
  });
  if (has_one_of(name, "warp tile stride") || (is_2d && (sizes_shared_memory || has_one_of(name, "block thread"))))
    return 32;
  if (sizes_shared_memory || has_one_of(name, "block thread")) return 128;
  return !sounds_like_a_size(name) ? 32 : is_2d ? 64 : 1024;
}

std::string declaration_of(const Draft::Argument& it) {
  constexpr std::array kTypes{"signed char", "unsigned char",      "short",  "unsigned short", "int",   "unsigned int",
                              "long long",   "unsigned long long", "__half", "__nv_bfloat16",  "float", "double"};
  return !it.declaration.empty() ? it.declaration
                                 : fmt::format("{}{} {}", kTypes[int(it.element)], it.is_buffer ? "*" : "", it.name);
}

// Where they start, and their length. Nothing unless the kernel is of our making.
std::optional<std::pair<size_t, size_t>> parameters_in(const std::string& source) {
  const size_t head = source.find(kWrappedHead);
  if (head == std::string::npos) return std::nullopt;
  const size_t start = head + kWrappedHead.size();
  return std::pair(start, source.find(')', start) - start);
}

}  // namespace

Fragment complete_fragment(const std::string& file, std::string_view text) {
  const std::string code = without_prose(text);
  const bool is_loose = signatures_in(file, code).empty();
  const std::string source =
      is_loose ? wrapped_in_a_kernel(with_gaps_filled(code, true)) : with_gaps_filled(without_host_code(code), false);
  if (source.empty()) refuse("source.nothing_pasted"_id, {{"file", file}});
  return {with_stand_ins(source), is_loose};
}

Draft guess_for_fragment(const std::string& file, const std::string& source, const std::string& kernel,
                         std::string_view pasted) {
  const source::Syntax syntax(source);
  std::vector<Undeclared> macros = undeclared_in(syntax, source);
  std::erase_if(macros, [](const Undeclared& it) { return !it.is_macro(); });
  Draft draft = guess_launch(file, source, kernel, pasted.empty() ? source : without_prose(pasted));
  draft.as_written = loses_its_point_if_optimised(source, draft.kernel);

  // Sizes such as TILE must be known when the kernel is compiled.
  for (const Undeclared& it : macros) {
    if (constant_named(draft, it.name) == nullptr) {
      const int64_t value = value_for_macro(it.name, only_code(source));
      guess_constant(draft, it.name, value,
                     value > 0 && value <= 1024 ? slider_up_to(std::max<int64_t>(4 * value, 1024)) : "");
    }
    constant_named(draft, it.name)->is_macro = true;
  }
  if (const auto place = parameters_in(source)) {
    const std::vector<std::string> written = parts_of_list(source.substr(place->first, place->second));
    for (size_t i = 0; i < std::min(written.size(), draft.arguments.size()); ++i) {
      if (written[i] != declaration_of(draft.arguments[i])) draft.arguments[i].declaration = written[i];
    }
  }
  return draft;
}

std::string with_parameters(const std::string& source, const Draft& draft) {
  const auto place = parameters_in(source);
  if (!place) return source;
  std::vector<std::string> parameters;
  std::ranges::transform(draft.arguments, std::back_inserter(parameters), declaration_of);
  return std::string(source).replace(place->first, place->second, listed(parameters));
}

}  // namespace warploom::app
