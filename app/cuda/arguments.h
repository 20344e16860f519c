// What can be told about a launch's arguments from their bytes and the kernel's signature.
#pragma once

#include "sim/launch/launch.h"

namespace warploom::runtime {

// A number, or a vector such as float4.
struct Numbers {
  Element element;
  int count = 1;
};

// Of a parameter's type as a symbol spells it, such as "float const*": what it is or points to. Nothing for a struct.
std::optional<Numbers> numbers_in(std::string_view type);

// One for each parameter, and all empty for an extern "C" kernel.
std::vector<std::string> types_of_parameters(const Kernel& kernel);

// Eight bytes of the parameters that could be a pointer or a texture object.
struct Word {
  int parameter;
  uint32_t offset;
  uint64_t value;
  std::string type;  // empty if it is not known, or the word is part of a struct
};
std::vector<Word> words_of(const Kernel& kernel, const Launch& launch);

}  // namespace warploom::runtime
