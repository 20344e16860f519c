#include "app/cuda/arguments.h"

#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/core/text.h"

namespace warploom::runtime {
namespace {

std::vector<Parameter> with_types(std::vector<Parameter> parameters, const std::string& symbol) {
  const std::vector<std::string> types = ptx::parameter_types(symbol);
  for (size_t i = 0; types.size() == parameters.size() && i < types.size(); ++i) parameters[i].type = types[i];
  return parameters;
}

}  // namespace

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

std::vector<Parameter> parameters_of(const Kernel& kernel) {
  const std::vector<uint32_t> offsets = kernel.parameter_offsets();
  std::vector<Parameter> all;
  for (const int index : kernel.entry().parameters) {
    const ptx::Variable& it = kernel.module->variables[index];
    all.push_back(
        {offsets[all.size()], uint32_t(it.bytes), it.is_array, it.type == ptx::Type::f32 || it.type == ptx::Type::f64});
  }
  return with_types(std::move(all), kernel.entry().name);
}

std::vector<Parameter> parameters_of(const tile::Function& kernel) {
  const std::vector<uint32_t> offsets = kernel.parameter_offsets();
  std::vector<Parameter> all;
  for (const int value : kernel.body.arguments) {
    const tile::Scalar scalar = kernel.value_types[value].scalar;
    all.push_back({offsets[all.size()], uint32_t(bytes_of(scalar)), false, is_float(scalar)});
  }
  return with_types(std::move(all), kernel.name);
}

std::vector<Word> words_of(const std::vector<Parameter>& parameters, const Launch& launch) {
  std::vector<Word> words;
  for (int i = 0; i < int(parameters.size()); ++i) {
    const Parameter& it = parameters[i];
    if (it.offset % sizeof(uint64_t) != 0 || it.is_real) continue;
    for (uint32_t at = it.offset; at + sizeof(uint64_t) <= it.offset + it.bytes; at += sizeof(uint64_t))
      words.push_back({i, at, read_as<uint64_t>(&launch.parameters[at]), it.is_struct ? "" : it.type});
  }
  return words;
}

}  // namespace warploom::runtime
