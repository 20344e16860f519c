// What can be told about a launch's arguments from their bytes and the kernel's signature.
#pragma once

#include "sim/launch/launch.h"
#include "sim/tile/module.h"

namespace warploom::runtime {

// A number, or a vector such as float4.
struct Numbers {
  Element element;
  int count = 1;
};

// Of a parameter's type as a symbol spells it, such as "float const*": what it is or points to. Nothing for a struct.
std::optional<Numbers> numbers_in(std::string_view type);

struct Parameter {
  uint32_t offset;
  uint32_t bytes;
  bool is_struct;
  bool is_real;
  std::string type;  // empty for an extern "C" kernel
};
std::vector<Parameter> parameters_of(const Kernel& kernel);
std::vector<Parameter> parameters_of(const tile::Function& kernel);
inline uint32_t end_of(const std::vector<Parameter>& all) {
  return all.empty() ? 0 : all.back().offset + all.back().bytes;
}

// Eight bytes of the parameters that could be a pointer or a texture object.
struct Word {
  int parameter;
  uint32_t offset;
  uint64_t value;
  std::string type;  // empty if it is not known, or the word is part of a struct
};
std::vector<Word> words_of(const std::vector<Parameter>& parameters, const Launch& launch);

}  // namespace warploom::runtime
