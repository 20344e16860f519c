#include "app/guess/undeclared.h"

#include <algorithm>
#include <map>

#include "app/guess/clipping.h"
#include "sim/source/declarations.h"

namespace warploom::app {
namespace {

constexpr std::string_view kLibraryFunctions =
    "abs acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi cyl_bessel_i0 cyl_bessel_i1 erf erfc "
    "erfcinv erfcx erfinv exp exp10 exp2 expm1 fabs fdim fdivide floor fma fmax fmin fmod frexp hypot ilogb isfinite "
    "isinf isnan j0 j1 jn labs ldexp lgamma llabs llmax llmin llrint llround log log10 log1p log2 logb lrint lround "
    "max "
    "min modf nan nearbyint nextafter norm norm3d norm4d normcdf normcdfinv pow rcbrt remainder remquo rhypot rint "
    "rnorm "
    "rnorm3d rnorm4d round rsqrt scalbln scalbn signbit sin sincos sincospi sinh sinpi sqrt tan tanh tgamma trunc "
    "ullmax "
    "ullmin umax umin y0 y1 yn printf assert malloc free memcpy memset alloca clock clock64 dim3 static_cast "
    "reinterpret_cast const_cast";

bool has_no_small_letter(std::string_view name) {
  return std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
}

bool is_built_in(std::string_view name) {
  return name.starts_with("__") || name.starts_with("CUDART_") || name.starts_with("M_") ||
         (is_one_of(
              name.substr(0, name.find('_')),
              "INT UINT LONG ULONG LLONG ULLONG SHRT USHRT CHAR SCHAR UCHAR FLT DBL SIZE INT32 UINT32 INT64 UINT64") &&
          (name.ends_with("_MAX") || name.ends_with("_MIN") || name.ends_with("_EPSILON"))) ||
         is_one_of(name, "threadIdx blockIdx blockDim gridDim warpSize INFINITY NAN NULL");
}

bool is_library_function(std::string_view name) {
  return name.starts_with("atomic") || name.starts_with("make_") || name.starts_with("tex") ||
         name.starts_with("surf") || name.starts_with("curand") || source::numbers_of(name) ||
         is_one_of(name, kLibraryFunctions) ||
         (name.ends_with('f') && is_one_of(name.substr(0, name.size() - 1), kLibraryFunctions));
}

// The stretches of text in which each name is known.
using Scopes = std::multimap<std::string, std::pair<size_t, size_t>, std::less<>>;

Scopes scopes_in(source::Node root, std::string_view text) {
  Scopes scopes;
  const auto add_everywhere = [&](std::string_view name) { scopes.emplace(name, std::pair(0, SIZE_MAX)); };
  for (const auto& macro : source::macros_in(text)) add_everywhere(macro.first);
  for (const source::Variable& it : source::variables_in(root)) {
    source::Node scope = it.declaration;
    while (scope && !scope.is({"compound_statement", "for_statement", "for_range_loop", "function_definition",
                               "lambda_expression", "template_declaration"}))
      scope = scope.parent();
    scopes.emplace(it.name, std::pair(it.declaration.first(), scope ? scope.end() : SIZE_MAX));
  }
  for (const source::Node name : root.all({"type_identifier", "field_identifier"})) {
    if (!name.parent().is({"type_descriptor", "field_expression"})) add_everywhere(name.text());
  }
  for (const source::Node it : root.all({"enumerator"})) add_everywhere(it.field("name").text());
  for (const source::Node it : root.all({"structured_binding_declarator", "function_declarator"})) {
    for (const source::Node name : it.parts()) add_everywhere(name.text());
  }
  return scopes;
}

// The grammar takes the SIZE of `array<int, SIZE>` for a type.
bool needs_declaring(source::Node name) {
  const source::Node around = name.parent();
  if (name.is({"type_identifier"}))
    return has_no_small_letter(name.text()) && around.parent().is({"template_argument_list"});
  if (around.field("function") == name) return !is_library_function(name.text());
  return !around.is({"qualified_identifier", "template_function", "attribute", "using_declaration", "ERROR"});
}

bool is_whole_type(std::string_view type) {
  const std::optional<source::Numbers> numbers = source::numbers_of(type);
  return numbers && !is_float(numbers->element);
}

bool serves_as_pointer(source::Node name) {
  source::Node around = name.parent();
  source::Node at = name;
  for (; around.is({"binary_expression", "parenthesized_expression"}) && around.part(0) == at; around = at.parent())
    at = around;
  const std::string_view function = around.parent().field("function").text();
  if (around.is({"argument_list"}))
    return around.part(0) == at && (function.starts_with("atomic") || function == "__ldg" || function.ends_with("*>"));
  if (around.is({"cast_expression"})) return around.field("type").text().ends_with('*');
  if (around.is({"init_declarator"})) return around.field("declarator").is({"pointer_declarator"});
  return around.is({"pointer_expression"}) && around.text().starts_with('*');
}

// Follows a value outwards, until something shows whether it is a whole number.
bool serves_as_integer(source::Node value) {
  for (source::Node at = value, around = at.parent(); around; at = around, around = at.parent()) {
    const std::string_view sign = around.field("operator").text();
    if (around.is({"subscript_argument_list", "for_statement", "update_expression", "switch_statement"})) return true;
    if (around.is({"binary_expression", "assignment_expression"}) &&
        is_one_of(sign, "% & | ^ << >> %= &= |= ^= <<= >>="))
      return true;
    // As in `i < n`, but not `x[i] < limit` or `value > 0`.
    if (is_one_of(sign, "< > <= >= == !="))
      return around.all({"subscript_expression"}).empty() && !around.field("right").is({"number_literal"});
    if (around.is({"declaration"})) {
      const bool moves_a_pointer = around.field("declarator").text().starts_with('*') && !serves_as_pointer(value);
      return moves_a_pointer || is_whole_type(around.field("type").text());
    }
    if (around.is({"argument_list"})) {
      const std::string_view function = around.parent().field("function").text();
      if (function.starts_with("atomic")) return function != "atomicAdd" || around.part(1).text() == "1";
      return function.ends_with("_sync") && (around.part(1) != at || !function.starts_with("__shfl"));
    }
    if (around.kind().ends_with("statement")) return false;
  }
  return false;
}

void note_how_it_serves(source::Node use, Undeclared& it) {
  source::Node value = use;
  int subscripts = 0;
  for (; value.parent().is({"subscript_expression"}); value = value.parent()) ++subscripts;
  const source::Node around = value.parent();
  if (around.is({"field_expression"})) {
    it.members.emplace(around.field("field").text());
    it.has_indexed_members |= around.parent().is({"subscript_expression"});
    subscripts += int(around.field("operator").text() == "->");
  }
  it.subscripts = std::max({it.subscripts, subscripts, int(serves_as_pointer(use))});
  it.is_called |= around.field("function") == use;
  it.is_assigned |=
      (around.is({"assignment_expression"}) && around.field("left") == use) || around.is({"update_expression"});
  it.has_address_taken |= value == use && around.is({"pointer_expression"}) && around.text().starts_with('&');
  it.is_a_condition |= value == use && around.is({"condition_clause"});
  it.is_integer |= serves_as_integer(value);
}

}  // namespace

bool Undeclared::is_macro() const {
  return has_no_small_letter(name) && subscripts == 0 && members.empty() && !is_called && !is_assigned &&
         !has_address_taken;
}

std::vector<Undeclared> undeclared_in(const source::Syntax& syntax, std::string_view text) {
  const Scopes scopes = scopes_in(syntax.root(), text);
  std::vector<Undeclared> found;
  for (const source::Node use : syntax.root().all({"identifier", "type_identifier"})) {
    const std::string name(use.text());
    const auto [first, end] = scopes.equal_range(name);
    const bool is_declared = std::any_of(
        first, end, [&](const auto& it) { return it.second.first <= use.first() && use.first() < it.second.second; });
    if (name.empty() || is_declared || is_built_in(name) || !needs_declaring(use)) continue;
    auto it = std::ranges::find(found, name, &Undeclared::name);
    if (it == found.end()) it = found.insert(it, {name});
    note_how_it_serves(use, *it);
  }
  return found;
}

}  // namespace warploom::app
