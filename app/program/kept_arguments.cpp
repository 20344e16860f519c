#include "app/program/kept_arguments.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/cuda/arguments.h"
#include "app/guess/guess.h"
#include "app/scenario/table.h"
#include "sim/core/bytes.h"
#include "sim/core/source_text.h"

namespace warploom::app {
namespace {

// TOML takes neither "2" nor "2." for one.
std::string as_toml_real(double number) {
  const std::string text = fmt::format("{}", number);
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

using runtime::KeptLaunch;
using Files = std::map<std::string, std::string>;

std::string as_identifier(std::string name) {
  std::ranges::replace_if(name, [](char c) { return !is_name_letter(c); }, '_');
  return name;
}

class ArgumentWriter {
 public:
  ArgumentWriter(const ProgramTrace& trace, const KeptLaunch& launch, Files& files)
      : record_(trace.record), launch_(launch), files_(files), names_(launch.buffers.size()) {}

  std::string write(const std::vector<runtime::Parameter>& parameters, const std::vector<std::string>& names) {
    if (end_of(parameters) != launch_.parameters.size()) refuse("kept.damaged"_id);
    std::string text;
    for (size_t i = 0; i < launch_.buffers.size(); ++i) {
      if (launch_.buffers[i].is_variable)
        text += fmt::format("  {},\n", buffer(i, launch_.buffers[i].name, std::nullopt, 0));
    }
    text = (text.empty() ? "" : "variables = [\n" + text + "]\n") + "args = [\n";
    for (size_t i = 0; i < parameters.size(); ++i) text += fmt::format("  {},\n", argument(names[i], parameters[i]));
    return text + "]\n";
  }

 private:
  // A buffer is declared where it is first passed, under that parameter's name.
  std::string buffer(size_t number, std::string name, std::optional<runtime::Numbers> numbers, int64_t offset) {
    const KeptLaunch::Buffer& it = launch_.buffers[number];
    const std::string moved = offset == 0 ? "" : fmt::format(", offset = {}", offset);
    if (!names_[number].empty())
      return fmt::format("{{ name = {}, into = {}{} }}", app::quoted(name), app::quoted(names_[number]), moved);
    if (it.element) name = as_identifier(it.name), numbers = {*it.element};
    while (std::ranges::count(names_, name) > 0) name += '_';
    names_[number] = name;
    Element element = it.texture ? it.texture->element : numbers ? numbers->element : Element::u32;
    if (it.bytes % bytes_of(element) != 0) element = Element::u8;
    const uint64_t count = it.bytes / bytes_of(element);
    std::string text =
        fmt::format("{{ name = {}, type = \"{}\", count = {}", app::quoted(name), name_of(element), count);
    if (it.shape.size() > 1) text += fmt::format(", shape = [{}]", fmt::join(it.shape, ", "));
    if (it.contents) {
      const std::string file = fmt::format("launch_{}_{}.bin", launch_.launch, as_identifier(name));
      files_[file] = record_.contents[*it.contents];
      text += ", file = " + app::quoted(file);
    } else if (it.is_variable) {
      text += ", init = 0";
    }
    if (const auto& texture = it.texture) {
      constexpr std::array kEdges{"wrap", "clamp", "mirror", "border"};
      text +=
          fmt::format(", shape = [{}, {}], texture = {{ edge = \"{}\", linear = {}, normalized = {}, channels = {} }}",
                      texture->height, count / texture->height, kEdges[int(texture->sampling.edge)],
                      texture->sampling.linear, texture->sampling.normalized, texture->channels);
    }
    return text + moved + " }";
  }

  std::optional<std::string> pointer(const std::string& name, const std::string& type, uint32_t at) {
    const auto found = std::ranges::find(launch_.pointers, at, &KeptLaunch::Pointer::offset);
    if (found == launch_.pointers.end()) return std::nullopt;
    return buffer(found->buffer, name, runtime::numbers_in(type), read_as<int64_t>(&launch_.parameters[at]));
  }

  std::string scalar(const std::string& name, Element element, uint32_t at) const {
    const auto* bytes = reinterpret_cast<const std::byte*>(&launch_.parameters[at]);
    const uint64_t bits = read_bits(bytes, bytes_of(element));
    const double number = load_element(element, bytes);
    const std::string value = is_float(element)        ? as_toml_real(number)
                              : bytes_of(element) == 8 ? fmt::format("{}", int64_t(bits))
                                                       : fmt::format("{}", int64_t(number));
    return fmt::format("{{ name = {}, type = \"{}\", value = {} }}", app::quoted(name), name_of(element), value);
  }

  // Whatever is neither a buffer nor a plain number goes as a struct of its bits.
  std::string argument(const std::string& name, const runtime::Parameter& parameter) {
    const std::string& type = parameter.type;
    const uint32_t first = parameter.offset;
    const uint32_t end = first + parameter.bytes;
    if (const auto text =
            parameter.is_struct || parameter.bytes != sizeof(uint64_t) ? std::nullopt : pointer(name, type, first))
      return *text;
    const std::string from_ptx = fmt::format("{}{}", parameter.is_real ? 'f' : 'i', 8 * parameter.bytes);
    const std::optional<runtime::Numbers> numbers = runtime::numbers_in(type.empty() ? from_ptx : type);
    if (numbers && !parameter.is_struct && !type.ends_with('*') &&
        uint64_t(bytes_of(numbers->element)) == parameter.bytes &&
        std::isfinite(load_element(numbers->element, reinterpret_cast<const std::byte*>(&launch_.parameters[first]))))
      return scalar(name, numbers->element, first);
    const Element part = parameter.bytes % 4 == 0 ? Element::u32 : Element::u8;
    std::vector<std::string> fields;
    for (uint32_t at = first; at < end;) {
      const std::string field = fmt::format("{}_{}", name, at - first);
      const std::optional<std::string> text = pointer(field, "", at);
      fields.push_back(text ? *text : scalar(field, part, at));
      at += text ? sizeof(uint64_t) : bytes_of(part);
    }
    return fmt::format("{{ name = {}, fields = [{}] }}", app::quoted(name), fmt::join(fields, ", "));
  }

  const runtime::Record& record_;
  const KeptLaunch& launch_;
  Files& files_;
  std::vector<std::string> names_;  // of the buffers that have been declared
};

}  // namespace

std::string write_arguments(const ProgramTrace& trace, const KeptLaunch& launch,
                            const std::vector<runtime::Parameter>& parameters, const std::vector<std::string>& names,
                            Files& files) {
  return ArgumentWriter(trace, launch, files).write(parameters, names);
}

}  // namespace warploom::app
