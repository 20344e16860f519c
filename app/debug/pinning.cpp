#include "app/debug/pinning.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/debug/listing.h"
#include "sim/source/declarations.h"

namespace warploom::debug {
namespace {

using source::Node;
using Insertions = std::multimap<size_t, std::string>;

std::string pin(std::string_view name) { return fmt::format("(void)(char)*(const volatile char*)&{}", name); }

// The compiler may have to evaluate a constexpr function itself, and tile code has no addresses.
bool takes_pins(Node node) {
  while (node && !node.is({"function_definition"})) node = node.parent();
  const std::string_view head = node.text().substr(0, node.field("body").first() - node.first());
  return node && std::ranges::none_of(std::array{"constexpr", "consteval", "__tile"},
                                      [&](const char* word) { return head.find(word) != std::string_view::npos; });
}

void pin_at_start(Node body, const std::vector<source::Variable>& variables, Insertions& insertions) {
  if (!body.is({"compound_statement"}) || !takes_pins(body)) return;
  for (const source::Variable& it : variables) {
    if (!it.name.empty() && !it.declaration.is({"variadic_parameter_declaration"}))
      insertions.emplace(body.first() + 1, pin(it.name) + ";");
  }
}

std::vector<source::Variable> parameters_in(Node list) {
  std::vector<source::Variable> all;
  for (const Node it : list.parts()) {
    if (it.is({"parameter_declaration", "optional_parameter_declaration"}))
      std::ranges::move(source::declared_by(it), std::back_inserter(all));
  }
  return all;
}

void pin_function(const source::Function& function, Insertions& insertions) {
  pin_at_start(function.body(), function.parameters, insertions);
  if (!function.body().is({"compound_statement"}) || !takes_pins(function.body())) return;
  for (const source::Variable& it : parameters_in(function.template_parameters)) {
    if (source::numbers_of(it.type) && !it.name.empty())
      insertions.emplace(function.body().first() + 1, fmt::format("constexpr auto {0}{1} = {1};", kValueOf, it.name));
  }
}

void pin_declaration(Node declaration, Insertions& insertions) {
  const Node around = declaration.parent();
  const bool starts_loop = around.is({"for_statement"}) && around.field("initializer") == declaration;
  if (!starts_loop && !around.is({"compound_statement", "case_statement", "labeled_statement"})) return;
  if (!declaration.text().ends_with(';') || !takes_pins(declaration)) return;
  std::string pins;
  for (const source::Variable& it : source::declared_by(declaration)) {
    if (it.name.empty() || it.is("constexpr")) continue;
    std::string name = it.name;
    if (!starts_loop && (it.is("__shared__") || it.is("static"))) {
      name.insert(0, kAddressOf);
      pins += fmt::format("auto* {} = &{};", name, it.name);
    }
    pins += pin(name) + (starts_loop ? "," : ";");
  }
  for (const Node names : declaration.all({"structured_binding_declarator"})) {
    for (const Node it :
         starts_loop || !declaration.all({"lambda_expression"}).empty() ? std::vector<Node>() : names.parts())
      pins +=
          fmt::format("auto& {0}{1} = {1};{2};", kValueOf, it.text(), pin(fmt::format("{}{}", kValueOf, it.text())));
  }
  if (starts_loop && !around.field("condition")) pins += "true";
  insertions.emplace(declaration.end(), pins);
}

int last_line_of(Node node) { return node.line() + int(std::ranges::count(node.text(), '\n')); }

std::vector<int> pins_in(const ptx::Module& module) {
  std::set<int> read;
  for (const ptx::Instruction& it : module.instructions) it.for_each_read([&](int reg) { read.insert(reg); });
  std::vector<int> pins;
  for (const ptx::Instruction& it : module.instructions) {
    if (it.is(ptx::Opcode::ld) && it.has("volatile") && it.types == std::vector{ptx::Type::u8} &&
        it.operands.front().is(ptx::Operand::Kind::reg) && !read.contains(it.operands.front().index))
      pins.push_back(int(&it - module.instructions.data()));
  }
  return pins;
}

// %SP holds the address of a function's one local variable, in which all of the source's lie.
ptx::Location pinned_by(const ptx::Module& module, const ptx::Instruction& pin) {
  const ptx::Operand& address = pin.operands.back();
  const auto frame = std::ranges::find_if(module.variables, [&](const ptx::Variable& it) {
    return it.function == pin.function && it.space == ptx::Space::local;
  });
  if (!address.items[0].is(ptx::Operand::Kind::reg) || module.registers[address.items[0].index].name != "%SP" ||
      frame == module.variables.end())
    return {};
  return {ptx::Location::Kind::variable, int(frame - module.variables.begin()), uint64_t(address.value)};
}

// Of one file.
struct Layout {
  int statement_of(int line) const { return continued.contains(line) ? continued.at(line) : line; }

  std::map<int, int> continued;
  std::vector<std::pair<std::string, int>> variables;  // in order, each with its line
};

std::map<int, Layout> layouts_of(const ptx::Module& module, const app::Sources& sources) {
  std::map<int, Layout> layouts;
  for (const auto& [number, name] : module.files) {
    const auto file = std::ranges::find_if(sources.files, [&](const auto& it) { return is_same_file(it.name, name); });
    if (file == sources.files.end()) continue;
    const source::Syntax syntax(file->text);
    Layout& layout = layouts[number] = {continued_lines(syntax.root())};
    for (const source::Variable& it : source::variables_in(syntax.root()))
      layout.variables.emplace_back(it.name, it.declaration.line());
  }
  return layouts;
}

}  // namespace

std::string with_pins(const std::string& source) {
  const source::Syntax syntax(source);
  const Node root = syntax.root();
  Insertions insertions;
  for (const source::Function& function : source::functions_in(root)) pin_function(function, insertions);
  for (const Node lambda : root.all({"lambda_expression"}))
    pin_at_start(lambda.field("body"), parameters_in(lambda.field("declarator").field("parameters")), insertions);
  for (const Node loop : root.all({"for_range_loop"}))
    pin_at_start(loop.field("body"), source::declared_by(loop), insertions);
  for (const Node declaration : root.all({"declaration"})) pin_declaration(declaration, insertions);

  std::string text;
  size_t copied = 0;
  for (const auto& [place, words] : insertions) text += source.substr(copied, place - copied) + words, copied = place;
  return text + source.substr(copied);
}

// A line's pins are in the order of its variables. Those that the compiler has accounted for are left out of both.
void locate_by_pins(const ptx::Module& module, const app::Sources& sources, ptx::DebugInfo& info) {
  using Kind = ptx::Location::Kind;
  using FrameAndLine = std::pair<int, int>;
  const auto is_lost = [](const ptx::SourceVariable& it) {
    return it.scope >= 0 && it.locations.front().kind == Kind::unknown;
  };
  if (std::ranges::none_of(info.variables, is_lost)) return;
  const std::map<int, Layout> layouts = layouts_of(module, sources);
  std::set<std::pair<int, uint64_t>> claimed;
  for (const ptx::SourceVariable& it : info.variables) {
    if (it.locations.front().kind == Kind::variable)
      claimed.emplace(it.locations.front().index, it.locations.front().value);
  }
  std::map<FrameAndLine, std::vector<ptx::Location>> spare;
  std::map<int, ptx::SourceLine> heads;  // by frame: where its parameters' pins are
  for (const int pin : pins_in(module)) {
    const ptx::SourceLine place = info.lines[pin];
    if (info.scope_of[pin] < 0 || !layouts.contains(place.file)) continue;
    const int frame = info.scopes[info.scope_of[pin]].frame;
    heads.try_emplace(frame, place);
    const ptx::Location location = pinned_by(module, module.instructions[pin]);
    if (location.kind == Kind::variable && claimed.emplace(location.index, location.value).second)
      spare[{frame, layouts.at(place.file).statement_of(place.line)}].push_back(location);
  }
  std::map<FrameAndLine, std::map<size_t, ptx::SourceVariable*>> lost;  // by their order in the source
  for (ptx::SourceVariable& it : info.variables) {
    if (!is_lost(it) || !heads.contains(info.scopes[it.scope].frame) || it.type->is(ptx::DataType::Kind::reference))
      continue;
    const auto& [frame, head] = *heads.find(info.scopes[it.scope].frame);
    const Layout& layout = layouts.at(head.file);
    const int line = layout.statement_of(it.is_parameter ? head.line : it.line);
    const auto order = std::ranges::find_if(layout.variables, [&](const auto& declared) {
      return declared.first == it.name && layout.statement_of(declared.second) == layout.statement_of(it.line);
    });
    if (order != layout.variables.end()) lost[{frame, line}][order - layout.variables.begin()] = &it;
  }
  for (const auto& [place, variables] : lost) {
    if (spare[place].size() != variables.size()) continue;
    auto location = spare[place].begin();
    for (const auto& [order, variable] : variables) variable->locations = {*location++};
  }
}

// A volatile load would make its loop look like one that waits for another thread.
void remove_pins(ptx::Module& module) {
  for (const int pin : pins_in(module)) {
    ptx::Instruction& it = module.instructions[pin];
    it.opcode = ptx::Opcode::mov;
    it.modifiers.clear();
    it.spaces.clear();
    it.types = {module.registers[it.operands.front().index].type};
    it.operands.back() = {.kind = ptx::Operand::Kind::integer};
  }
}

std::map<int, int> continued_lines(Node root) {
  std::map<int, int> starts;
  std::set<int> own;
  for (const Node it : root.all({"expression_statement", "declaration", "return_statement", "condition_clause",
                                 "break_statement", "continue_statement"})) {
    own.insert(it.line());
    if (!it.all({"compound_statement"}).empty()) continue;
    for (int line = it.line() + 1; line <= last_line_of(it); ++line) starts[line] = it.line();
  }
  std::erase_if(starts, [&](const auto& it) { return own.contains(it.first); });
  return starts;
}

}  // namespace warploom::debug
