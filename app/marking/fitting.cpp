#include "app/marking/fitting.h"

#include <algorithm>
#include <array>

#include "app/guess/signature.h"
#include "app/scenario/data/exact.h"
#include "sim/core/source_text.h"

namespace warploom::app {
namespace {

// In the order of Element.
constexpr auto kTypesInCuda =
    std::to_array<std::string_view>({"signed char", "unsigned char", "short", "unsigned short", "int", "unsigned",
                                     "long long", "unsigned long long", "__half", "__nv_bfloat16", "float", "double"});

// "<float, 32>" from a launch or an explicit instantiation.
std::string arguments_given_to(const std::string& kernel, const std::string& code) {
  for (size_t at = code.find(kernel + '<'); at != std::string::npos; at = code.find(kernel + '<', at + 1)) {
    const size_t open = at + kernel.size();
    const size_t close = closing_bracket(code, open);
    if ((at == 0 || !is_name_letter(code[at - 1])) && code[open + 1] != '<' && close != std::string::npos)
      return code.substr(open, close + 1 - open);
  }
  return "";
}

}  // namespace

std::string with_template_arguments(const std::string& kernel, const std::string& source, Element element) {
  if (source.find("template") == std::string::npos) return kernel;
  const std::vector<Signature> all = signatures_in("", source);
  const auto found = std::ranges::find(all, kernel, &Signature::name);
  if (found == all.end() || found->template_arguments.empty()) return kernel;
  if (const std::string given = arguments_given_to(kernel, only_code(source)); !given.empty()) return kernel + given;
  return found->template_arguments == "<float>" ? fmt::format("{}<{}>", kernel, kTypesInCuda.at(size_t(element)))
                                                : kernel + found->template_arguments;
}

Job with_scalars_converted(Job job, const Code& code) {
  if (!code.threads) return job;
  const std::vector<int>& parameters = code.threads->entry().parameters;
  for (size_t i = 0; i < std::min(parameters.size(), job.arguments.size()); ++i) {
    Passed& passed = job.arguments[i];
    const uint64_t bytes = code.threads->module->variables[parameters[i]].bytes;
    if (!passed.scalar || bytes == passed.bytes.size() || (bytes != 4 && bytes != 8)) continue;
    const Element wanted = is_float(*passed.scalar) ? (bytes == 4 ? Element::f32 : Element::f64)
                                                    : (bytes == 4 ? Element::i32 : Element::i64);
    const double value = load_element(*passed.scalar, reinterpret_cast<const std::byte*>(passed.bytes.data()));
    std::string converted(bytes, '\0');
    if (!store_exactly(wanted, value, reinterpret_cast<std::byte*>(converted.data()))) continue;
    passed.scalar = wanted;
    passed.bytes = converted;
  }
  return job;
}

}  // namespace warploom::app
