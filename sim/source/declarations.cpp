#include "sim/source/declarations.h"

#include <algorithm>

#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::source {
namespace {

bool has_qualifier(Node declaration, std::string_view word) {
  return std::ranges::count(declaration.children(), word, &Node::text) > 0;
}

// A declarator is read from the outside in: `*a[4]` is a pointer_declarator around an array_declarator around `a`.
Node inner(Node declarator) {
  return declarator.is({"parenthesized_declarator", "abstract_parenthesized_declarator", "reference_declarator",
                        "attributed_declarator", "variadic_declarator"})
             ? declarator.part(0)
             : declarator.field("declarator");
}

std::string type_of(Node declaration) {
  const Node type = declaration.field("type");
  if (!type.is({"sized_type_specifier"})) return std::string(type.text());
  std::string words;
  for (const Node word : type.children()) {
    if (!word.is({"type_qualifier"})) (words += words.empty() ? "" : " ") += word.text();
  }
  return words;
}

// Nothing if it declares a function. By its form `dim3 block(W, H)` does so too, and only a compiler knows better.
std::optional<Variable> variable_of(Node declaration, Node declarator) {
  Variable it{.type = type_of(declaration), .value = declarator.field("value"), .declaration = declaration};
  for (Node at = declarator; at; at = inner(at)) {
    if (at.is({"identifier", "field_identifier"})) it.name = at.text();
    if (at.is({"pointer_declarator", "abstract_pointer_declarator"})) {
      ++it.pointers;
      it.is_array = false;
    } else if (at.is({"array_declarator", "abstract_array_declarator"})) {
      it.extents.emplace_back(at.field("size").text());
      it.is_array = true;
    } else if (at.is({"function_declarator"}) && !inner(at).is({"parenthesized_declarator"})) {
      if (it.type != "dim3") return std::nullopt;
      it.value = at.field("parameters");
    }
  }
  std::ranges::reverse(it.extents);
  return it;
}

}  // namespace

bool Variable::is(std::string_view qualifier) const { return has_qualifier(declaration, qualifier); }
bool Function::is(std::string_view qualifier) const { return has_qualifier(definition, qualifier); }

std::vector<Variable> declared_by(Node declaration) {
  std::vector<Node> declarators = declaration.fields("declarator");
  if (declarators.empty() && declaration.field("type").text() != "void") declarators.emplace_back();
  std::vector<Variable> found;
  for (const Node declarator : declarators) {
    if (auto it = variable_of(declaration, declarator)) found.push_back(std::move(*it));
  }
  return found;
}

std::vector<Variable> variables_in(Node scope) {
  std::vector<Variable> found;
  for (const Node declaration :
       scope.all({"declaration", "parameter_declaration", "optional_parameter_declaration", "for_range_loop"}))
    std::ranges::copy_if(declared_by(declaration), std::back_inserter(found),
                         [](const Variable& it) { return !it.name.empty(); });
  return found;
}

std::vector<Function> functions_in(Node scope) {
  std::vector<Function> found;
  for (const Node definition : scope.all({"function_definition"})) {
    Node head = definition.field("declarator");
    while (head && !head.is({"function_declarator"})) head = inner(head);
    if (!head) continue;
    Node name = head.field("declarator");
    while (name.field("name")) name = name.field("name");
    Function& it = found.emplace_back(Function{.name = std::string(name.text()), .definition = definition});
    if (const Node around = definition.parent(); around.is({"template_declaration"}))
      it.template_parameters = around.field("parameters");
    for (const Node parameter : head.field("parameters").parts()) {
      if (parameter.field("type")) std::ranges::move(declared_by(parameter), std::back_inserter(it.parameters));
      // In `float* RESTRICT out` the grammar takes the macro for the name, and the name for a mistake.
      if (parameter.is({"ERROR"}) && parameter.text() == parameter.part(0).text() && !it.parameters.empty())
        it.parameters.back().name = parameter.text();
    }
  }
  return found;
}

std::map<std::string, std::string> macros_in(std::string_view text) {
  std::map<std::string, std::string> found;
  for (const TextRun& run : runs_of(text)) {
    if (run.kind != TextRun::Kind::directive) continue;
    std::string line = only_code(text.substr(run.first + 1, run.end - run.first - 1));
    std::ranges::replace(line, '\\', ' ');
    if (!trimmed(line).starts_with("define")) continue;
    const std::string_view rest = trimmed(trimmed(line).substr(6));
    const size_t end = std::ranges::find_if_not(rest, is_name_letter) - rest.begin();
    found[std::string(rest.substr(0, end))] = rest.substr(end).starts_with('(') ? "" : trimmed(rest.substr(end));
  }
  return found;
}

std::optional<Numbers> numbers_of(std::string_view type) {
  static const std::map<std::string_view, Element> others{
      {"bool", Element::u8},           {"uchar", Element::u8},     {"signed char", Element::i8},
      {"ushort", Element::u16},        {"uint", Element::u32},     {"signed", Element::i32},
      {"long", Element::i64},          {"longlong", Element::i64}, {"ptrdiff_t", Element::i64},
      {"unsigned long", Element::u64}, {"ulong", Element::u64},    {"unsigned long long", Element::u64},
      {"ulonglong", Element::u64}};
  const auto element_of = [](std::string_view name) {
    return others.contains(name) ? others.at(name) : element_named(name);
  };
  if (type.starts_with("std::")) type.remove_prefix(5);
  if (type.ends_with(" int")) type.remove_suffix(4);
  if (const auto element = element_of(type)) return Numbers{*element};
  if (type.empty() || type.back() < '1' || type.back() > '4') return std::nullopt;
  const auto element = element_of(type.substr(0, type.size() - 1));
  return element ? std::optional(Numbers{*element, type.back() - '0'}) : std::nullopt;
}

}  // namespace warploom::source
