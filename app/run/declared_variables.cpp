#include "app/run/declared_variables.h"

#include <algorithm>
#include <cmath>

#include "app/run/source_constants.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr size_t kMostCombinations = 256;

struct Declaration {
  source::Variable variable;
  std::string file;
  source::Function function;  // with no name if it stands in none
};

// A variable's name, and the function that it is local to, as its symbol gives them.
struct SymbolName {
  std::string name;
  std::string function;
  std::vector<std::string> template_arguments;
};

// The variable's bytes are the product of its factors: its extents, and last the size of an element.
struct Factor {
  std::string text;
  SourceConstants::Values values;  // none if it is not known
};
using Sizes = std::vector<int64_t>;  // one for each factor; 0 if it is not known

std::string last_word(std::string_view text) { return std::string(text.substr(text.find_last_of(": *&") + 1)); }

// A local variable's symbol is _ZZ, its function's, E, and its name.
SymbolName name_in(const std::string& symbol) {
  SymbolName it{last_word(ptx::readable_name(symbol))};
  const size_t end = symbol.rfind(fmt::format("E{}{}", it.name.size(), it.name));
  if (!symbol.starts_with("_ZZ") || end == std::string::npos) return it;
  std::string function = ptx::readable_name("_Z" + symbol.substr(3, end - 3));
  size_t open = function.size();
  for (int depth = 0; function.ends_with('>') && open > 0 && (open == function.size() || depth > 0);) {
    --open;
    depth += int(function[open] == '>') - int(function[open] == '<');
  }
  if (open < function.size()) {
    for (const std::string_view argument :
         split_list(std::string_view(function).substr(open + 1, function.size() - open - 2)))
      it.template_arguments.emplace_back(argument);
  }
  it.function = last_word(function.substr(0, open));
  return it;
}

std::multimap<std::string, Declaration> declarations_in(const SourceConstants& constants) {
  std::multimap<std::string, Declaration> all;
  for (const SourceConstants::File& file : constants.files()) {
    const std::vector<source::Function> functions = source::functions_in(file.syntax.root());
    for (const source::Variable& it : source::variables_in(file.syntax.root())) {
      if (std::ranges::none_of(std::array{"__shared__", "__constant__", "__device__", "__managed__", "static"},
                               [&](const char* word) { return it.is(word); }))
        continue;
      Declaration& declaration = all.emplace(it.name, Declaration{it, file.source->name})->second;
      for (const source::Function& function : functions) {
        if (function.body().first() <= it.declaration.first() && it.declaration.end() <= function.body().end())
          declaration.function = function;
      }
    }
  }
  return all;
}

bool may_declare(const Declaration& declaration, const ptx::Variable& variable, const SymbolName& name) {
  const source::Variable& it = declaration.variable;
  const bool is_shared = variable.space == ptx::Space::shared;
  if (it.is("__shared__") != is_shared || it.is("__constant__") != (variable.space == ptx::Space::constant))
    return false;
  if (is_shared && variable.bytes == 0) return it.is("extern");
  return declaration.function.name == name.function && !it.is("extern");
}

std::vector<Factor> factors_of(const Declaration& declaration, const SymbolName& name, SourceConstants& constants) {
  const source::Variable& it = declaration.variable;
  const SourceConstants::Spot spot{it.declaration, declaration.function.template_parameters.parent(),
                                   name.template_arguments};
  std::vector<Factor> factors;
  for (size_t i = 0; it.is_array && i < it.extents.size(); ++i)
    factors.push_back({it.extents[i], constants.values_of(it.extents[i], spot)});
  factors.push_back({"sizeof " + it.type, constants.sizes_of(it.pointers > 0 ? "*" : it.type, spot)});
  return factors;
}

std::vector<Sizes> combinations_of(const std::vector<Factor>& factors) {
  std::vector<Sizes> all(1);
  for (const Factor& factor : factors) {
    const bool is_known = !factor.values.empty() && all.size() * factor.values.size() <= kMostCombinations;
    std::vector<Sizes> longer;
    for (const int64_t value : is_known ? factor.values : SourceConstants::Values{0}) {
      if (is_known && value <= 0) continue;
      for (const Sizes& sizes : all) longer.emplace_back(sizes).push_back(value);
    }
    all = std::move(longer);
  }
  return all;
}

// Whether the sizes can make up `bytes`. Those that are not known follow from it if they are all written alike.
bool complete(Sizes& sizes, const std::vector<Factor>& factors, uint64_t bytes) {
  std::set<std::string> unknown;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] == 0) unknown.insert(factors[i].text);
    if (sizes[i] != 0 && bytes % sizes[i] != 0) return false;
    bytes /= std::max<int64_t>(sizes[i], 1);
  }
  if (unknown.size() != 1) return !unknown.empty() || bytes == 1;
  const auto count = double(std::ranges::count(sizes, 0));
  const int64_t root = std::llround(std::pow(double(bytes), 1 / count));
  std::ranges::replace(sizes, 0, root);
  return std::pow(double(root), count) == double(bytes);
}

// What all the possibilities have in common.
void take_common(const std::vector<Sizes>& possible, ptx::Variable& variable) {
  const Sizes& first = possible.front();
  if (first.back() > INT32_MAX ||
      !std::ranges::all_of(possible, [&](const Sizes& it) { return it.back() == first.back(); }))
    return;
  // PTX gives a scalar's type. A lone struct is better seen in its words than as one element.
  if (std::ranges::any_of(possible, [](const Sizes& it) { return it.size() == 1; })) return;
  variable.element_bytes = int(first.back());
  const bool is_known = std::count(first.begin() + int(variable.bytes == 0), first.end(), 0) == 0;
  if (is_known && std::ranges::count(possible, first) == std::ssize(possible))
    variable.shape = {first.begin(), first.end() - 1};
}

std::optional<ptx::SourceLine> line_of(const Declaration& declaration, const ptx::Module& module) {
  for (const auto& [number, file] : module.files) {
    if (os::Path(file).lexically_normal() == os::Path(declaration.file).lexically_normal())
      return ptx::SourceLine{number, declaration.variable.declaration.line()};
  }
  return std::nullopt;
}

bool has_declaration(const ptx::Variable& it) {
  return it.space == ptx::Space::shared || it.space == ptx::Space::global || it.space == ptx::Space::constant;
}

}  // namespace

void read_declarations(ptx::Module& module, const Sources& sources) try {
  if (sources.files.empty() || std::ranges::none_of(module.variables, has_declaration)) return;
  SourceConstants constants(sources);
  const std::multimap<std::string, Declaration> declarations = declarations_in(constants);
  for (ptx::Variable& variable : module.variables) {
    if (!has_declaration(variable)) continue;
    const SymbolName name = name_in(variable.name);
    std::vector<Sizes> possible;
    std::set<const Declaration*> fitting;
    for (auto [entry, end] = declarations.equal_range(name.name); entry != end; ++entry) {
      if (!may_declare(entry->second, variable, name)) continue;
      const std::vector<Factor> factors = factors_of(entry->second, name, constants);
      for (Sizes& sizes : combinations_of(factors)) {
        if (variable.bytes != 0 && !complete(sizes, factors, variable.bytes)) continue;
        possible.push_back(std::move(sizes));
        fitting.insert(&entry->second);
      }
    }
    if (!possible.empty()) take_common(possible, variable);
    if (fitting.size() == 1) variable.declared_at = line_of(**fitting.begin(), module);
  }
} catch (const InputError&) {
  return;  // a source that is too tangled to read says nothing
}

}  // namespace warploom::app
