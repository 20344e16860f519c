#include "app/cuda/arguments.h"

#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/core/text.h"

namespace warploom::runtime {

std::optional<Numbers> numbers_in(std::string_view type) {
  static const std::map<std::string_view, Element> others{
      {"bool", Element::u8},           {"signed char", Element::i8},    {"uchar", Element::u8},
      {"ushort", Element::u16},        {"uint", Element::u32},          {"long", Element::i64},
      {"unsigned long", Element::u64}, {"long long", Element::i64},     {"unsigned long long", Element::u64},
      {"__half", Element::f16},        {"__nv_bfloat16", Element::bf16}};
  const auto element_of = [](std::string_view name) {
    return others.contains(name) ? others.at(name) : element_named(name);
  };
  if (std::ranges::count(type, '*') > 1) return std::nullopt;
  type = type.substr(0, std::min({type.find('*'), type.find(" const"), type.find(" volatile")}));
  if (const auto element = element_of(type)) return Numbers{*element};
  if (type.empty() || type.back() < '1' || type.back() > '4') return std::nullopt;
  const auto element = element_of(type.substr(0, type.size() - 1));
  return element ? std::optional(Numbers{*element, type.back() - '0'}) : std::nullopt;
}

std::vector<std::string> types_of_parameters(const Kernel& kernel) {
  const size_t count = kernel.entry().parameters.size();
  const std::vector<std::string> types = ptx::parameter_types(kernel.entry().name);
  return types.size() == count ? types : std::vector<std::string>(count);
}

std::vector<Word> words_of(const Kernel& kernel, const Launch& launch) {
  const std::vector<uint32_t> offsets = kernel.parameter_offsets();
  const std::vector<std::string> types = types_of_parameters(kernel);
  std::vector<Word> words;
  for (int i = 0; i < int(types.size()); ++i) {
    const ptx::Variable& parameter = kernel.module->variables[kernel.entry().parameters[i]];
    if (offsets[i] % sizeof(uint64_t) != 0 || parameter.type == ptx::Type::f64) continue;
    for (uint32_t at = offsets[i]; at + sizeof(uint64_t) <= offsets[i] + parameter.bytes; at += sizeof(uint64_t))
      words.push_back({i, at, read_as<uint64_t>(&launch.parameters[at]), parameter.is_array ? "" : types[i]});
  }
  return words;
}

}  // namespace warploom::runtime
