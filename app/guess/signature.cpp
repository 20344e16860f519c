#include "app/guess/signature.h"

#include <fmt/format.h>

#include "sim/core/source_text.h"
#include "sim/core/text.h"
#include "sim/ptx/module.h"
#include "sim/source/declarations.h"

namespace warploom::app {
namespace {

// A type parameter becomes float, and a number 16.
std::string arguments_for_template(source::Node parameters) {
  if (!parameters) return "";
  std::vector<std::string> arguments;
  for (const source::Node parameter : parameters.parts()) {
    if (parameter.kind().starts_with("optional")) break;
    const source::Node type = parameter.field("type");
    arguments.emplace_back(!type ? "float" : type.text() == "bool" ? "true" : "16");
  }
  return "<" + listed(arguments) + ">";
}

Signature signature_of(const source::Function& kernel, std::string_view body) {
  Signature signature{.name = kernel.name,
                      .template_arguments = arguments_for_template(kernel.template_parameters),
                      .body = std::string(body),
                      .is_tile = kernel.is("__tile_global__")};
  for (const source::Variable& it : kernel.parameters) {
    const source::Numbers numbers = source::numbers_of(it.type).value_or(source::Numbers{Element::f32});
    signature.parameters.push_back(
        {it.name, numbers.element, numbers.width, it.pointers > 0 || it.is_array, it.is("const")});
  }
  return signature;
}

// Each head is read alone, so that neither a macro nor a mistake in a body can hide a kernel.
std::vector<Signature> signatures_in_cuda(std::string_view text) {
  const std::string whole = only_code(text);
  const std::string_view code = whole;
  std::vector<Signature> found;
  for (size_t at = code.find("_global__"); at < code.size();) {
    const size_t start = code.find_last_of(";{}", at) + 1;
    const size_t body = code.find_first_of("{;", at);
    at = code.find("_global__", body);
    if (body == std::string_view::npos || code[body] == ';') continue;
    const source::Syntax head(std::string(code.substr(start, body - start)) + "{}");
    for (const source::Function& kernel : source::functions_in(head.root()))
      found.push_back(signature_of(kernel, code.substr(body, closing_bracket(code, body) - body)));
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

std::vector<Signature> signatures_in(const std::string& file, std::string_view source) {
  std::vector<Signature> all =
      lower_case(file).ends_with(".ptx") ? signatures_in_ptx(file, source) : signatures_in_cuda(source);
  for (Signature& signature : all) {
    for (size_t i = 0; i < signature.parameters.size(); ++i) {
      if (signature.parameters[i].name.empty()) signature.parameters[i].name = fmt::format("argument_{}", i + 1);
    }
  }
  return all;
}

}  // namespace warploom::app
