#include "app/guess/repairs.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "app/guess/clipping.h"
#include "app/guess/undeclared.h"
#include "sim/source/declarations.h"

namespace warploom::app {
namespace {

constexpr std::string_view kStandInNote = "// stands in for code that was left out";

// It looks at threadIdx.y only if the kernel does, or the block would be guessed to have rows.
std::string shared_filler(bool has_rows) {
  return fmt::format(R"(// Gives a shared array the values that the code takes for granted.
template <class T> __device__ void fill_shared(T* cells, int bytes) {{
  for (int k = {}; k < bytes / sizeof(T); k += {}) cells[k] = k % 7;
  __syncthreads();
}}
)",
                     has_rows ? "threadIdx.y * blockDim.x + threadIdx.x" : "threadIdx.x",
                     has_rows ? "blockDim.x * blockDim.y" : "blockDim.x");
}

void scope_repeated_declarations(source::Node block, std::vector<Insertion>& insertions) {
  std::set<std::string> names;
  for (const source::Node statement : block.parts()) {
    if (!statement.is({"declaration"})) continue;
    const std::vector<source::Variable> declared = source::declared_by(statement);
    const auto again =
        std::ranges::find_if(declared, [&](const source::Variable& it) { return names.contains(it.name); });
    if (again != declared.end()) {
      insertions.push_back({statement.first(), fmt::format("{{  // a new scope, for another `{}`\n", again->name)});
      insertions.push_back({block.end() - 1, "}\n"});
      names.clear();
    }
    for (const source::Variable& it : declared) names.insert(it.name);
  }
}

void rename_repeated_kernels(source::Node root, std::vector<Insertion>& insertions) {
  std::map<std::string, int> counts;
  for (const source::Function& it : source::functions_in(root)) {
    if (it.is_kernel() && ++counts[it.name] > 1)
      insertions.push_back(
          {it.definition.field("declarator").field("declarator").end(), fmt::format("_{}", counts[it.name])});
  }
}

// The outermost `name[i][j]` of a use.
source::Node element_at(source::Node use) {
  while (use.parent().is({"subscript_expression"})) use = use.parent();
  return use;
}

bool is_only_given_a_value(source::Node use) {
  const source::Node around = element_at(use).parent();
  return around.field("left") == element_at(use) && around.is({"assignment_expression"});
}

// Those after its declaration, within its block.
std::vector<source::Node> uses_of(const source::Variable& variable) {
  std::vector<source::Node> uses = variable.declaration.parent().all({"identifier"});
  std::erase_if(uses,
                [&](source::Node it) { return it.text() != variable.name || it.first() < variable.declaration.end(); });
  return uses;
}

bool is_read_first(const source::Variable& array) {
  const std::vector<source::Node> uses = uses_of(array);
  if (uses.empty() || element_at(uses[0]) == uses[0] || element_at(uses[0]).parent().is({"pointer_expression"}))
    return false;
  return !is_only_given_a_value(uses[0]) || element_at(uses[0]).parent().field("operator").text() != "=";
}

// As in `sum = 0` and `sum += other(sum)`.
bool only_feeds_itself(source::Node use) {
  source::Node around = use.parent();
  while (around && !around.is({"assignment_expression"}) && !around.kind().ends_with("statement"))
    around = around.parent();
  return is_only_given_a_value(use) ||
         (around.is({"assignment_expression"}) && around.field("left").text() == use.text());
}

bool has_unused_result(const source::Variable& it) {
  if (!it.declaration.is({"declaration"})) return false;
  const std::vector<source::Node> uses = uses_of(it);
  const bool is_worked_out =
      it.value.text().find_first_of("[(") != std::string_view::npos || has_word(it.value.text(), "threadIdx blockIdx");
  return it.pointers == 0 && std::ranges::all_of(uses, only_feeds_itself) && (is_worked_out || !uses.empty());
}

// Not one that only keeps threads inside an array, which compares with one of the kernel's numbers.
bool is_there_to_diverge(source::Node branch, const source::Function& kernel) {
  const source::Node condition = branch.field("condition");
  const bool picks_lanes = std::ranges::any_of(condition.all({"binary_expression"}), [](source::Node it) {
    return is_one_of(it.field("operator").text(), "% &");
  });
  const bool is_a_guard = std::ranges::any_of(kernel.parameters, [&](const source::Variable& it) {
    return it.pointers == 0 && it.type != "float" && has_word(condition.text(), it.name);
  });
  return picks_lanes || (!is_a_guard && (branch.field("alternative") || branch.is({"switch_statement"})));
}

}  // namespace

std::string with_gaps_filled(std::string_view text, bool is_loose) {
  const std::string_view start = is_loose ? "void loose() {\n" : "";
  const std::string whole = fmt::format("{}{}{}", start, text, is_loose ? "\n}" : "");
  const source::Syntax syntax(whole);
  std::vector<Insertion> insertions;
  for (const source::Node statement : syntax.root().all({"expression_statement"})) {
    if (statement.part(0).is({"identifier"}) && statement.text().ends_with(';'))
      insertions.push_back({statement.part(0).end(), "()"});
  }
  for (const source::Node block : syntax.root().all({"compound_statement"})) {
    if (block.parts().empty() && block.parent().is({"if_statement", "else_clause"}))
      insertions.push_back({block.first() + 1, " some_work();"});
    scope_repeated_declarations(block, insertions);
  }
  rename_repeated_kernels(syntax.root(), insertions);
  const std::string filled = with_insertions(whole, insertions);
  return filled.substr(start.size(), filled.size() - start.size() - size_t(is_loose));
}

std::string with_stand_ins(std::string_view source) {
  const source::Syntax syntax(source);
  std::string above;
  std::vector<Insertion> insertions;
  for (const source::Variable& it : source::variables_in(syntax.root())) {
    const std::optional<source::Numbers> numbers = source::numbers_of(it.type);
    if (!it.is("__shared__") || it.is("extern") || !it.is_array || !numbers || numbers->width > 1 || !is_read_first(it))
      continue;
    insertions.push_back(
        {it.declaration.end(), fmt::format("\n  fill_shared(({0}*){1}, sizeof {1});", it.type, it.name)});
    above = shared_filler(source.find("threadIdx.y") != std::string_view::npos);
  }
  // A header may have what seems to be missing.
  const bool may_have_all =
      source.find("#include \"") != std::string_view::npos || source.find("using namespace") != std::string_view::npos;
  for (const Undeclared& it : undeclared_in(syntax, source)) {
    if (it.is_called && !may_have_all)
      above += fmt::format("__device__ int {}(auto...) {{ return threadIdx.x; }}  {}\n", it.name, kStandInNote);
  }
  return above + (above.empty() ? "" : "\n") + with_insertions(std::string(source), insertions);
}

bool loses_its_point_if_optimised(std::string_view source, const std::string& kernel) {
  const source::Syntax syntax(source);
  const std::vector<source::Function> functions = source::functions_in(syntax.root());
  const auto it = std::ranges::find(functions, kernel.substr(0, kernel.find('<')), &source::Function::name);
  if (it == functions.end() || it->is("__tile_global__")) return false;
  return source.find(kStandInNote) != std::string_view::npos ||
         std::ranges::any_of(source::variables_in(it->body()), has_unused_result) ||
         std::ranges::any_of(it->body().all({"if_statement", "switch_statement"}),
                             [&](source::Node branch) { return is_there_to_diverge(branch, *it); });
}

}  // namespace warploom::app
