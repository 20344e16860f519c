#include "app/run/source_constants.h"

#include <algorithm>
#include <ranges>

#include "app/scenario/expression.h"
#include "sim/core/bytes.h"
#include "sim/core/geometry.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr int kDeepestDefinition = 64;
constexpr int kMostLookups = 100'000;
constexpr size_t kLongestExpansion = 2000;
constexpr int64_t kLargestType = 1 << 30;
constexpr int64_t kPointerBytes = 8;

source::Node scope_of(source::Node node) {
  do node = node.parent();
  while (node && !node.is({"compound_statement", "field_declaration_list"}));
  return node;
}

bool has_word(source::Node declaration, std::string_view word) {
  return std::ranges::count(declaration.children(), word, &source::Node::text) > 0;
}

// Of `= 4`, `{4}` or `(4)`.
std::string initial_text(source::Node value) {
  return std::string(
      (value.is({"initializer_list", "argument_list"}) && value.parts().size() == 1 ? value.part(0) : value).text());
}

// The first name in an expression, with its namespaces, or the first sizeof(...). Empty if there is none.
std::string_view first_name(std::string_view text) {
  for (size_t first = 0, end = 0; first < text.size(); first = std::max(end, first + 1)) {
    for (end = first; end < text.size() && is_name_letter(text[end]);)
      end += text.substr(end + 1).starts_with("::") ? 3 : 1;
    // Expression would read an octal number as a decimal one, so it counts as a name that nothing defines.
    const bool is_octal = end > first + 1 && text[first] == '0' && text[first + 1] <= '9';
    if (end == first || (text[first] <= '9' && !is_octal)) continue;
    if (text.substr(first).starts_with("sizeof(")) end = std::min(closing_bracket(text, end), text.size() - 1) + 1;
    return text.substr(first, end - first);
  }
  return {};
}

SourceConstants::Values value_of_numbers(const std::string& text) try {
  const Number value = Expression(text, {}).evaluate({});
  return value.is_real ? SourceConstants::Values() : SourceConstants::Values{value.integer};
} catch (const InputError&) {
  return {};
}

// Alignment, packing, bit fields, bases and conditional members all change a layout in ways that are not followed.
bool is_plain_record(source::Node record, std::string_view file) {
  const std::string_view text = file.substr(record.first(), record.end() - record.first());
  const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  return !record.is({"union_specifier"}) &&
         record.all({"bitfield_clause", "base_class_clause", "union_specifier"}).empty() &&
         std::ranges::none_of(std::array{"align", "attribute", "virtual", "#"}, has) &&
         file.find("pragma pack") == std::string_view::npos && !record.parent().is({"template_declaration"}) &&
         file.substr(record.end(), file.find(';', record.end()) - record.end()).find('(') == std::string_view::npos;
}

}  // namespace

SourceConstants::SourceConstants(const Sources& sources) {
  for (const gpu::SourceFile& file : sources.files) files_.push_back({&file, source::Syntax(file.text)});
  add_macros(sources);
  for (const File& file : files_) {
    add_constants(file.syntax.root());
    add_types(file);
    add_template_parameters(file.syntax.root());
  }
}

// A macro that is defined just after its own #ifndef gives way to the command line's.
void SourceConstants::add_macros(const Sources& sources) {
  std::set<std::string> given;
  for (const std::string& define : sources.defines) {
    const size_t equals = define.find('=');
    given.insert(define.substr(0, equals));
    macros_.emplace(define.substr(0, equals), equals == std::string::npos ? "1" : define.substr(equals + 1));
  }
  for (const gpu::SourceFile& file : sources.files) {
    std::string last;
    for (const TextRun& run : runs_of(file.text)) {
      if (run.kind != TextRun::Kind::directive) continue;
      const std::string directive = file.text.substr(run.first, run.end - run.first);
      for (const auto& [name, text] : source::macros_in(directive)) {
        const bool is_default = last == "ifndef" + name;
        if (!is_default || !given.contains(name))
          macros_.emplace(name, is_default && sources.may_lack_defines ? "" : text);
      }
      last = trimmed(only_code(directive.substr(1)));
      std::erase(last, ' ');
    }
  }
}

void SourceConstants::add_constants(source::Node root) {
  const auto add = [&](std::string_view name, source::Node value, source::Node node) {
    definitions_.emplace(name, Definition{.text = initial_text(value), .node = node, .scope = scope_of(node)});
  };
  for (const source::Variable& it : source::variables_in(root)) {
    if (it.declaration.is({"declaration"}) && (it.is("const") || it.is("constexpr")))
      add(it.name, it.value, it.declaration);
  }
  for (const source::Node it : root.all({"enumerator"})) add(it.field("name").text(), it.field("value"), it);
  for (const source::Node it : root.all({"field_declaration"})) {
    if (has_word(it, "static"))
      add(it.field("declarator").text(),
          it.fields("declarator").size() == 1 ? it.field("default_value") : source::Node(), it);
  }
}

void SourceConstants::add_types(const File& file) {
  const auto add = [&](source::Node name, source::Node type, source::Node node) {
    Definition it{.node = node, .scope = scope_of(node)};
    if (!type.field("body")) {
      it.text = type.text();
    } else if (!type.is({"enum_specifier"}) && is_plain_record(type, file.source->text)) {
      it = {Definition::Kind::record, "", type.field("body"), it.scope};
    }
    definitions_.emplace(name.text(), it);
  };
  const source::Node root = file.syntax.root();
  for (const source::Node it : root.all({"struct_specifier", "class_specifier", "union_specifier", "enum_specifier"})) {
    if (it.field("name") && it.field("body")) add(it.field("name"), it, it);
  }
  for (const source::Node it : root.all({"alias_declaration"})) add(it.field("name"), it.field("type"), it);
  for (const source::Node it : root.all({"type_definition"})) {
    for (const source::Node declarator : it.fields("declarator")) {
      for (const source::Node name : declarator.all({"type_identifier"}))
        add(name, name == declarator ? it.field("type") : source::Node(), it);
    }
  }
}

void SourceConstants::add_template_parameters(source::Node root) {
  for (const source::Node owner : root.all({"template_declaration"})) {
    const std::vector<source::Node> parameters = owner.field("parameters").parts();
    for (size_t i = 0; i < parameters.size(); ++i) {
      source::Node name = parameters[i].field("name") ? parameters[i].field("name") : parameters[i].field("declarator");
      if (!name) name = parameters[i].part(0);
      definitions_.emplace(name.text(), Definition{Definition::Kind::parameter, "", parameters[i], owner, i});
    }
  }
}

// Those of the innermost scope that has any. A template's parameter becomes the text of its argument.
std::vector<SourceConstants::Definition> SourceConstants::meanings_of(const std::string& name, const Spot& spot) const {
  const bool is_qualified = name.find(':') != std::string::npos;
  const auto [first, end] = definitions_.equal_range(name.substr(name.rfind(':') + 1));
  std::vector<Definition> found;
  const auto collect = [&](auto is_seen) {
    std::ranges::copy_if(std::ranges::subrange(first, end) | std::views::values, std::back_inserter(found), is_seen);
  };
  for (source::Node scope = spot.node; scope && !is_qualified && found.empty(); scope = scope.parent())
    collect([&](const Definition& it) { return it.scope == scope && it.node.first() < spot.node.first(); });
  if (found.empty())
    collect(
        [&](const Definition& it) { return !it.scope || (is_qualified && it.scope.is({"field_declaration_list"})); });
  for (Definition& it : found) {
    if (it.kind == Definition::Kind::parameter && it.scope == spot.function_template &&
        it.position < spot.arguments.size())
      it = {.text = spot.arguments[it.position]};
  }
  return found;
}

// A macro is replaced by its text, and a constant by its value. An empty text stands for what is not known.
std::vector<std::string> SourceConstants::replacements_for(const std::string& name, const Spot& spot) {
  std::vector<std::string> texts;
  const auto add = [&](const Values& values) {
    for (const int64_t value : values) texts.push_back(fmt::format("({})", value));
    if (values.empty()) texts.emplace_back();
  };
  if (name == "true" || name == "false") return {name == "true" ? "1" : "0"};
  if (name.starts_with("sizeof(")) {
    add(sizes_of(name.substr(name.find('(') + 1, name.size() - name.find('(') - 2), spot));
    return texts;
  }
  for (auto [macro, end] = macros_.equal_range(name); macro != end; ++macro) texts.push_back(macro->second);
  for (const Definition& it : meanings_of(name, spot)) add(values_of(it.text, spot.moved_to(it.node)));
  return texts;
}

SourceConstants::Values SourceConstants::values_of(const std::string& expression, const Spot& spot) {
  if (gives_up(spot) || expression.size() > kLongestExpansion) return {};
  const std::string_view name = first_name(expression);
  if (name.empty()) return value_of_numbers(expression);
  Values all;
  for (const std::string& text : replacements_for(std::string(name), spot)) {
    const std::string expanded = std::string(expression).replace(name.data() - expression.data(), name.size(), text);
    Values values = text.empty() ? Values() : values_of(expanded, spot.moved_to(spot.node));
    if (values.empty()) return {};
    all.merge(values);
  }
  return all;
}

SourceConstants::Values SourceConstants::sizes_of(const std::string& type, const Spot& spot) {
  Values sizes;
  for (const Footprint& it : footprints_of(type, spot)) sizes.insert(it.bytes);
  return sizes;
}

SourceConstants::Footprints SourceConstants::footprints_of(std::string type, const Spot& spot) {
  type = trimmed(type);
  for (const std::string_view word : {"const ", "volatile ", "struct "})
    type.erase(0, type.starts_with(word) ? word.size() : 0);
  if (gives_up(spot) || type.empty()) return {};
  if (type.ends_with('*')) return {{kPointerBytes, kPointerBytes}};
  std::vector<Footprints> each;
  for (auto [macro, end] = macros_.equal_range(type); macro != end; ++macro)
    each.push_back(footprints_of(macro->second, spot.moved_to(spot.node)));
  for (const Definition& it : meanings_of(type, spot)) {
    const Spot there = spot.moved_to(it.node);
    each.push_back(it.kind == Definition::Kind::record ? footprint_of_record(it.node, there)
                                                       : footprints_of(it.text, there));
  }
  if (const std::optional<source::Numbers> numbers = source::numbers_of(type); numbers && each.empty()) {
    // CUDA aligns a vector of two or four as a whole, up to 16 bytes.
    const int64_t one = bytes_of(numbers->element);
    return {{one * numbers->width, numbers->width == 3 ? one : std::min<int64_t>(one * numbers->width, 16)}};
  }
  Footprints all;
  for (Footprints& some : each) {
    if (some.empty()) return {};
    all.merge(some);
  }
  return all;
}

SourceConstants::Footprints SourceConstants::footprint_of_record(source::Node body, const Spot& spot) {
  Footprint whole;
  for (const source::Node field : body.parts()) {
    if (field.is({"ERROR"}) || field.field("type").field("body")) return {};
    if (!field.is({"field_declaration"}) || has_word(field, "static")) continue;
    for (const source::Variable& member : source::declared_by(field)) {
      const std::optional<Footprint> part = footprint_of_member(member, spot.moved_to(field));
      if (!part || whole.bytes > kLargestType) return {};
      whole = {int64_t(round_up(whole.bytes, part->alignment)) + part->bytes,
               std::max(whole.alignment, part->alignment)};
    }
  }
  whole.bytes = int64_t(round_up(whole.bytes, whole.alignment));
  return whole.bytes > 0 ? Footprints{whole} : Footprints();
}

std::optional<SourceConstants::Footprint> SourceConstants::footprint_of_member(const source::Variable& member,
                                                                               const Spot& spot) {
  const Footprints possible = footprints_of(member.pointers > 0 ? "*" : member.type, spot);
  if (possible.size() != 1 || member.declaration.text().find_first_of("&(") != std::string_view::npos)
    return std::nullopt;
  Footprint whole = *possible.begin();
  for (const std::string& extent : member.extents) {
    const Values counts = values_of(extent, spot);
    if (counts.size() != 1 || *counts.begin() < 1 || *counts.begin() > kLargestType / whole.bytes) return std::nullopt;
    whole.bytes *= *counts.begin();
  }
  return whole;
}

bool SourceConstants::gives_up(const Spot& spot) {
  steps_ += int(steps_ < kMostLookups);
  return steps_ == kMostLookups || spot.depth > kDeepestDefinition;
}

}  // namespace warploom::app
