#include "app/guess/host_launch.h"

#include <algorithm>

#include "app/guess/host_arithmetic.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"
#include "sim/source/declarations.h"

namespace warploom::app {
namespace {

constexpr size_t kMostListedValues = 256;

// `d_in` of `(void**)&d_in`, or `scale` of `kernels::scale`.
std::string last_name(source::Node code) {
  const std::vector<source::Node> names = code.all({"identifier", "field_identifier"});
  return names.empty() ? "" : std::string(names.back().text());
}

// `sizes` is what stands between <<< and >>>.
std::string launched_with(source::Node sizes) {
  source::Node name = sizes.parent().field("function");
  while (name.field("name")) name = name.field("name");
  return last_name(name);
}

// Device code defines nothing for the host. It goes before parsing, so that a mistake in it cannot hide a launch.
source::Syntax host_code_in(std::string_view text) {
  const std::string code = only_code(text);
  std::string host(text);
  for (const char* mark : {"_global__", "__device__"}) {
    for (size_t at = code.find(mark); at < code.size();) {
      const size_t body = code.find_first_of("{;", at);
      const size_t end = body < code.size() && code[body] == '{' ? closing_bracket(code, body) : body;
      if (end > body && end < code.size()) std::fill(&host[body + 1], &host[end], ' ');
      at = code.find(mark, end);
    }
  }
  return source::Syntax(host);
}

// The arguments of `dim3(8, 8)`, `(8, 8)` or `{8, 8}`. Nothing for any other code.
source::Node axes_in(source::Node value) {
  if (value.field("function").text() == "dim3") return value.field("arguments");
  if (value.field("type").text() == "dim3") return value.field("value");
  return value.is({"argument_list", "parameter_list", "initializer_list"}) ? value : source::Node();
}

// What the host's statements before a launch gave to names.
class Definitions {
 public:
  Definitions(std::string_view text, source::Node root, source::Node launch, const Signature& kernel) {
    known.definitions = source::macros_in(text);
    const source::Syntax body(kernel.body + '}');
    for (const source::Node name : body.root().all({"identifier", "type_identifier"})) known.fixed.emplace(name.text());
    for (const Signature::Parameter& it : kernel.parameters) known.fixed.erase(it.name);

    for (const source::Node node :
         root.all({"declaration", "enumerator", "assignment_expression", "call_expression"})) {
      if (node.first() < launch.first()) read(node);
    }
  }

  std::vector<std::string> axes(source::Node size) {
    std::vector<std::string> sizes = sizes_in(size);
    while (sizes.size() > 1 && sizes.back() == "1") sizes.pop_back();
    for (std::string& it : sizes) it = known.expression(it);
    return sizes;
  }

  // Empty if it cannot be worked out. With nothing passed, it goes by the parameter's name.
  std::string argument(source::Node passed, const Signature::Parameter& parameter) {
    const Settings before = known.constants;
    try {
      if (!parameter.members.empty() || (parameter.is_pointer && passed.is({"binary_expression"}))) return "";
      if (parameter.is_pointer) return count_of(passed ? last_name(passed) : parameter.name, parameter.element);
      const std::string code = passed ? std::string(passed.text()) : parameter.name;
      const bool is_name = !passed || passed.is({"identifier"});
      return is_name && !known.definitions.contains(code) && !before.contains(code) ? "" : known.expression(code);
    } catch (const InputError&) {
      known.constants = before;
      return "";
    }
  }

  // What is copied to a pointer or a variable, if it is written out as numbers. Empty if not.
  std::string values_for(const std::string& name) const try {
    if (!copies_.contains(name) || !known.definitions.contains(copies_.at(name))) return "";
    std::string list = known.definitions.at(copies_.at(name));
    std::erase_if(list, [](char letter) { return letter == '{' || letter == '}'; });
    std::vector<std::string> values;
    for (const std::string_view item : split_list(list)) values.push_back(number_in(item));
    return values.size() <= kMostListedValues ? listed(values) : "";
  } catch (const InputError&) {
    return "";
  }

  // `<float, TILE>` may name a constant that only the host's function sees.
  std::string template_arguments(source::Node list) const {
    std::vector<std::string> arguments;
    for (const source::Node it : list.parts()) {
      arguments.emplace_back(it.text());
      try {
        if (known.definitions.contains(arguments.back())) arguments.back() = number_in(it.text());
      } catch (const InputError&) {
        continue;  // it is a type
      }
    }
    return "<" + listed(arguments) + ">";
  }

  HostArithmetic known;

 private:
  std::string number_in(std::string_view code) const {
    HostArithmetic alone = known;
    const Number value = alone.value_of(alone.expression(code));
    if (alone.unknown != known.unknown) refuse(Message());
    return value.to_string();
  }

  void read(source::Node node) {
    if (node.is({"declaration"})) {
      for (const source::Variable& it : source::declared_by(node)) define(it.name, it.value, it.type == "dim3");
    } else if (node.is({"enumerator"})) {
      define(std::string(node.field("name").text()), node.field("value"), false);
    } else if (node.is({"assignment_expression"}) && node.field("operator").text() == "=") {
      define(std::string(node.field("left").text()), node.field("right"), false);
    } else if (node.field("function").text().starts_with("cudaMalloc")) {
      bytes_[last_name(node.field("arguments").part(0))] = node.field("arguments").part(1).text();
    } else if (node.field("function").text().starts_with("cudaMemcpy")) {
      copies_.emplace(last_name(node.field("arguments").part(0)), last_name(node.field("arguments").part(1)));
    }
  }

  void define(const std::string& name, source::Node value, bool is_dim3) {
    if (is_dim3 || value.text().starts_with("dim3") || known.definitions.contains(name + ".x")) {
      std::vector<std::string> sizes = value ? sizes_in(value) : std::vector<std::string>();
      sizes.resize(3, "1");
      for (int axis = 0; axis < 3; ++axis) known.definitions[name + '.' + "xyz"[axis]] = sizes[axis];
    } else if (value) {
      known.definitions[name] = (axes_in(value).parts().size() == 1 ? axes_in(value).part(0) : value).text();
    }
  }

  // A dim3's axes, or one size, as C++.
  std::vector<std::string> sizes_in(source::Node value) const {
    std::vector<std::string> sizes;
    for (const source::Node axis : axes_in(value).parts()) sizes.emplace_back(axis.text());
    for (const char* axis : {".x", ".y", ".z"}) {
      if (const auto it = known.definitions.find(std::string(value.text()) + axis); it != known.definitions.end())
        sizes.push_back(it->second);
    }
    if (sizes.empty()) sizes.emplace_back(axes_in(value) ? "1" : value.text());
    return sizes;
  }

  std::string count_of(const std::string& pointer, Element element) {
    if (!bytes_.contains(pointer)) return "";
    const std::string bytes = known.expression(bytes_[pointer]);
    const std::string times_size = fmt::format(" * {}", bytes_of(element));
    const bool is_product = bytes.ends_with(times_size) && bytes.find_first_of("+-<") == std::string_view::npos;
    return is_product ? bytes.substr(0, bytes.size() - times_size.size())
                      : fmt::format("({}) / {}", bytes, bytes_of(element));
  }

  std::map<std::string, std::string> bytes_;   // that were allocated for each pointer
  std::map<std::string, std::string> copies_;  // where each pointer or variable is first filled from
};

}  // namespace

std::string first_launched(std::string_view text) {
  const source::Syntax syntax = host_code_in(text);
  const std::vector<source::Node> launches = syntax.root().all({"kernel_call_syntax"});
  return launches.empty() ? "" : launched_with(launches.front());
}

std::optional<HostLaunch> read_launch(std::string_view text, const Signature& kernel, bool takes_any) try {
  const source::Syntax syntax = host_code_in(text);
  const std::vector<source::Node> launches = syntax.root().all({"kernel_call_syntax"});
  const auto chosen =
      std::ranges::find_if(launches, [&](source::Node it) { return takes_any || launched_with(it) == kernel.name; });
  if (chosen == launches.end() || !chosen->part(1)) return std::nullopt;
  const source::Node call = chosen->parent();
  const std::vector<source::Node> instance = call.field("function").all({"template_argument_list"});
  const std::string_view shared_bytes = chosen->part(2).text();

  Definitions host(text, syntax.root(), call, kernel);
  HostLaunch launch{
      kernel.template_arguments.empty() || instance.empty() ? "" : host.template_arguments(instance.front()),
      host.axes(chosen->part(0)), host.axes(chosen->part(1)),
      shared_bytes.empty() || shared_bytes == "0" ? "" : host.known.expression(shared_bytes)};
  const std::vector<source::Node> passed = call.field("arguments").parts();
  const bool is_passed = launched_with(*chosen) == kernel.name && passed.size() == kernel.parameters.size();
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    launch.arguments.push_back(host.argument(is_passed ? passed[i] : source::Node(), kernel.parameters[i]));
    launch.contents.push_back(is_passed ? host.values_for(last_name(passed[i])) : "");
  }
  for (const Signature::Parameter& it : kernel.variables) launch.variables[it.name] = host.values_for(it.name);
  launch.constants = host.known.constants;
  launch.unknown = host.known.unknown;
  return launch;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace warploom::app
