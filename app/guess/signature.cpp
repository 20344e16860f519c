#include "app/guess/signature.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/guess/names.h"
#include "app/guess/types.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"
#include "sim/ptx/module.h"
#include "sim/source/declarations.h"

namespace warploom::app {
namespace {

// A type becomes float, and a number something that suits its name.
std::string arguments_for_template(source::Node parameters, std::string_view body) {
  if (!parameters) return "";
  std::vector<std::string> arguments;
  for (const source::Node parameter : parameters.parts()) {
    if (parameter.kind().starts_with("optional")) break;
    const source::Node type = parameter.field("type");
    const std::string_view name = parameter.field("declarator").text();
    const bool is_a_row_of_threads = has_one_of(name, "block thread") && body.find("Idx.y") == std::string_view::npos;
    const int64_t number = small_value_for(name).value_or(is_a_row_of_threads ? 128 : 16);
    arguments.emplace_back(!type ? "float" : type.text() == "bool" ? "true" : std::to_string(number));
  }
  return "<" + listed(arguments) + ">";
}

Signature signature_of(const source::Function& kernel, std::string_view body, std::string_view instance,
                       SourceTypes& types) {
  Signature signature{.name = kernel.name,
                      .template_arguments = arguments_for_template(kernel.template_parameters, body),
                      .body = std::string(body),
                      .is_tile = kernel.is("__tile_global__")};
  const std::vector<std::string_view> given =
      split_list(instance.size() > 2 ? instance.substr(1, instance.size() - 2) : "");
  const std::vector<source::Node> parameters = kernel.template_parameters.parts();
  for (size_t i = 0; i < std::min(given.size(), parameters.size()); ++i)
    types.let_stand_for(std::string(parameters[i].part(0).text()), std::string(given[i]));
  for (const source::Variable& it : kernel.parameters) signature.parameters.push_back(types.describe(it));
  return signature;
}

std::vector<Signature::Parameter> empty_variables_in(SourceTypes& types) {
  std::vector<Signature::Parameter> found;
  for (const source::Variable& it : source::variables_in(types.root())) {
    if ((!it.is("__constant__") && !it.is("__device__")) || it.is("__shared__") || it.value || it.pointers > 0)
      continue;
    Signature::Parameter variable = types.describe(it);
    variable.extents = types.extents_of(it);
    const bool is_known = variable.extents.size() == it.extents.size() &&
                          std::ranges::none_of(variable.members, &Signature::Parameter::is_pointer);
    if (is_known && std::ranges::count(found, it.name, &Signature::Parameter::name) == 0) found.push_back(variable);
  }
  return found;
}

// The code alone, with any macro such as `#define KERNEL __global__ void` replaced.
std::string with_kernel_marks_spelled_out(std::string_view text) {
  std::string code = only_code(text);
  for (const auto& [name, meaning] : source::macros_in(text)) {
    if (name.empty() || meaning.find("_global__") == std::string::npos) continue;
    for (size_t at = code.find(name); at != std::string::npos; at = code.find(name, at + 1)) {
      if ((at > 0 && is_name_letter(code[at - 1])) || is_name_letter(code[at + name.size()])) continue;
      code.replace(at, name.size(), meaning);
      at += meaning.size();
    }
  }
  return code;
}

// Each head is read alone, so that neither a macro nor a mistake in a body can hide a kernel.
std::vector<Signature> signatures_in_cuda(std::string_view text, std::string_view instance) {
  const std::string whole = with_kernel_marks_spelled_out(text);
  const std::string_view code = whole;
  SourceTypes types{std::string(text)};
  const std::vector<Signature::Parameter> variables = empty_variables_in(types);
  std::vector<Signature> found;
  for (size_t at = code.find("_global__"); at < code.size();) {
    const size_t start = code.find_last_of(";{}", at) + 1;
    const size_t body = code.find_first_of("{;", at);
    at = code.find("_global__", body);
    if (body == std::string_view::npos || code[body] == ';') continue;
    const source::Syntax head(std::string(code.substr(start, body - start)) + "{}");
    for (const source::Function& kernel : source::functions_in(head.root())) {
      found.push_back(signature_of(kernel, code.substr(body, closing_bracket(code, body) - body), instance, types));
      found.back().variables = variables;
    }
  }
  return found;
}

std::vector<Signature> signatures_in_ptx(const std::string& file, std::string_view source) {
  const ptx::Module module = ptx::parse(std::string(source), file);
  std::vector<Signature> found;
  for (const ptx::Function& function : module.functions) {
    if (!function.is_kernel || !function.is_defined) continue;
    Signature& signature = found.emplace_back(ptx::readable_name(function.name));
    for (int i = function.first; i < function.end; ++i) signature.body += module.statement(i);
    for (const int parameter : function.parameters) {
      const ptx::Type type = module.variables[parameter].type;
      const bool is_pointer = is_integer(type) && bytes_of(type) == 8;
      const Element element = is_pointer || type == ptx::Type::f32 ? Element::f32
                              : type == ptx::Type::f64             ? Element::f64
                                                                   : Element::i32;
      signature.parameters.push_back({"", element, 1, is_pointer});
    }
  }
  return found;
}

}  // namespace

std::vector<Signature> signatures_in(const std::string& file, std::string_view source, std::string_view instance) {
  std::vector<Signature> all =
      lower_case(file).ends_with(".ptx") ? signatures_in_ptx(file, source) : signatures_in_cuda(source, instance);
  for (Signature& signature : all) {
    for (size_t i = 0; i < signature.parameters.size(); ++i) {
      if (signature.parameters[i].name.empty()) signature.parameters[i].name = fmt::format("argument_{}", i + 1);
    }
  }
  return all;
}

}  // namespace warploom::app
