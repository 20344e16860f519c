#include "app/guess/fragment.h"

#include <algorithm>
#include <functional>
#include <map>

#include "app/guess/guess.h"
#include "app/guess/signature.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"
#include "sim/source/declarations.h"

namespace warploom::app {
namespace {

constexpr std::string_view kHead = "__global__ void pasted(";

bool is_one_of(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

bool has_word(std::string_view code, std::string_view words) {
  std::string spaced(code);
  std::ranges::replace_if(spaced, std::not_fn(is_name_letter), ' ');
  return std::ranges::any_of(split(spaced, ' '), [&](std::string_view word) { return is_one_of(word, words); });
}

bool is_built_in(std::string_view name) {
  return name.starts_with("__") || name.starts_with("CUDART_") || name.ends_with("_MAX") || name.ends_with("_MIN") ||
         is_one_of(name, "threadIdx blockIdx blockDim gridDim warpSize INFINITY NAN NULL M_PI");
}

bool is_macro_name(std::string_view name) {
  return std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
}

// Where each name is first declared.
std::map<std::string, size_t> declared_in(source::Node root, std::string_view text) {
  std::map<std::string, size_t> places;
  for (const auto& macro : source::macros_in(text)) places.emplace(macro.first, 0);
  for (const source::Variable& it : source::variables_in(root)) places.emplace(it.name, it.declaration.first());
  for (const source::Node name : root.all({"type_identifier", "field_identifier"})) {
    if (!name.parent().is({"type_descriptor", "field_expression"})) places.emplace(name.text(), 0);
  }
  for (const source::Node it : root.all({"enumerator"})) places.emplace(it.field("name").text(), 0);
  for (const source::Node it : root.all({"structured_binding_declarator", "function_declarator"})) {
    for (const source::Node name : it.parts()) places.emplace(name.text(), 0);
  }
  return places;
}

// The grammar takes the SIZE of `array<int, SIZE>` for a type.
bool is_a_value(source::Node name) {
  const source::Node around = name.parent();
  if (name.is({"type_identifier"})) return is_macro_name(name.text()) && around.parent().is({"template_argument_list"});
  return around.field("function") != name &&
         !around.is({"qualified_identifier", "template_function", "attribute", "using_declaration", "ERROR"});
}

struct Undeclared {
  std::string name;
  bool is_indexed = false;
  bool is_an_index = false;  // its buffer's elements index another
};

// In the order of their first use.
std::vector<Undeclared> undeclared_in(const source::Syntax& syntax, std::string_view text) {
  const std::map<std::string, size_t> declared = declared_in(syntax.root(), text);
  std::vector<Undeclared> found;
  for (const source::Node use : syntax.root().all({"identifier", "type_identifier"})) {
    const std::string name(use.text());
    const bool is_declared = declared.contains(name) && declared.at(name) <= use.first();
    if (name.empty() || is_declared || is_built_in(name) || !is_a_value(use)) continue;
    auto it = std::ranges::find(found, name, &Undeclared::name);
    if (it == found.end()) it = found.insert(it, {name});
    const source::Node around = use.parent();
    const bool is_indexed = around.is({"subscript_expression"});
    it->is_indexed |= is_indexed || (around.is({"pointer_expression"}) && around.text().starts_with('*'));
    it->is_an_index |= is_indexed && around.parent().is({"subscript_argument_list"});
  }
  return found;
}

// Turns the outermost statements and functions that `is_hosts` accepts into comments. They are told apart by their
// braces alone, since a tutorial's host code is often full of gaps and prose.
template <typename Test>
std::string commented_out(std::string_view text, Test is_hosts) {
  const std::string code = only_code(text);
  std::string result;
  size_t copied = 0;
  for (size_t start = code.find_first_not_of(" \t\n;}"); start != std::string_view::npos;) {
    size_t end = std::min(code.find_first_of("{;", start), code.size() - 1);
    const std::string_view head = std::string_view(code).substr(start, end - start);
    if (code[end] == '{') end = std::min(closing_bracket(code, end), code.size() - 1);
    if (is_hosts(head)) {
      result.append(text, copied, start - copied) += "// ";
      for (const char letter : text.substr(start, end + 1 - start))
        result += letter == '\n' ? "\n// " : std::string{letter};
      copied = end + 1;
      if (code.find_first_not_of(" \t;", copied) < code.find('\n', copied)) result += '\n';
    }
    start = code.find_first_not_of(" \t\n;}", end + 1);
  }
  return result.append(text, copied);
}

std::string wrapped(std::string_view text, const std::string& file) {
  const std::string body = commented_out(text, [](std::string_view head) {
    return head.starts_with("dim3") || head.starts_with("cuda") || head.find("<<<") != std::string_view::npos;
  });
  std::string includes;
  std::string statements;
  for (const std::string_view line : split(body, '\n'))
    (trimmed(line).starts_with("#include") ? includes : statements += "  ") += std::string(line) + '\n';
  if (trimmed(only_code(statements)).empty()) refuse("source.nothing_pasted"_id, {{"file", file}});

  Draft draft;
  for (const Undeclared& it :
       undeclared_in(source::Syntax(fmt::format("{}) {{\n{}}}", kHead, statements)), statements)) {
    if (!it.is_indexed && is_one_of(it.name, "i idx index id tid gid")) {
      statements.insert(0, fmt::format("  int {} = blockIdx.x * blockDim.x + threadIdx.x;\n", it.name));
    } else if (it.is_indexed || !is_macro_name(it.name)) {
      const bool is_real = it.is_indexed ? !it.is_an_index : is_one_of(it.name, "a alpha b beta factor scale");
      draft.arguments.push_back({it.name, is_real ? Element::f32 : Element::i32, it.is_indexed});
    }
  }
  return with_parameters(fmt::format("{}{}) {{\n{}}}\n", includes, kHead, statements), draft);
}

}  // namespace

Fragment complete_fragment(const std::string& file, std::string_view text) {
  Fragment fragment{.is_wrapped = signatures_in(file, text).empty()};
  fragment.source = fragment.is_wrapped ? wrapped(text, file) : commented_out(text, [](std::string_view head) {
    const bool is_constant =
        has_word(head, "const constexpr") && head.find('=') < head.find('(') && !has_word(head, "dim3");
    return !is_constant &&
           !has_word(
               head,
               "__global__ __device__ __constant__ __tile__ __tile_global__ enum namespace struct class typedef using");
  });
  return fragment;
}

Draft guess_for_fragment(const std::string& file, const std::string& source, const std::string& kernel,
                         std::string_view pasted) {
  Draft draft = guess_launch(file, source, kernel, pasted);

  // Sizes such as TILE must be known when the kernel is compiled.
  std::vector<Draft::Constant>& constants = draft.constants;
  for (const Undeclared& it : undeclared_in(source::Syntax(source), source)) {
    if (it.is_indexed || !is_macro_name(it.name)) continue;
    auto known = std::ranges::find(constants, it.name, &Draft::Constant::name);
    if (known == constants.end()) known = constants.insert(known, {it.name, "32", "min = 1, max = 1024, log = true"});
    known->is_macro = true;
  }
  return draft;
}

std::string with_parameters(const std::string& source, const Draft& draft) {
  constexpr std::array kTypes{"signed char", "unsigned char",      "short",  "unsigned short", "int",   "unsigned int",
                              "long long",   "unsigned long long", "__half", "__nv_bfloat16",  "float", "double"};
  const size_t head = source.find(kHead);
  if (head == std::string_view::npos) return source;
  std::vector<std::string> parameters;
  parameters.reserve(draft.arguments.size());
  for (const Draft::Argument& it : draft.arguments)
    parameters.push_back(fmt::format("{}{} {}", kTypes[int(it.element)], it.is_buffer ? "*" : "", it.name));
  const size_t start = head + kHead.size();
  return std::string(source).replace(start, source.find(')', start) - start, listed(parameters));
}

}  // namespace warploom::app
