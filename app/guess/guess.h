// A first scenario for a bare source. It follows the source's own launch where there is one, and is
// otherwise guessed from the kernel's signature. It is a start to edit.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/core/element.h"

namespace warploom::app {

// A scenario in the making, as the launch form has it. Sizes and values are the text of expressions.
struct Draft {
  struct Argument {
    std::string name;
    Element element = Element::f32;
    bool is_buffer = false;
    std::string size;  // a buffer's count, or a scalar's value
    std::string init;
  };
  struct Constant {
    std::string name;
    std::string value;
    std::string slider;     // its range or choices, in TOML
    bool is_macro = false;  // the source needs it as one
  };

  std::string source;
  std::vector<std::string> kernels;  // to choose from
  std::string kernel;
  std::string grid;  // with commas between the axes
  std::string block;
  std::string shared_bytes;
  std::vector<Argument> arguments;
  std::vector<Constant> constants;

  std::string to_toml() const;
};

// With no kernel named, it takes the first that the source launches, or else has. Throws InputError if there is none.
// `host_code` is where to look for the launch, if not in the source.
Draft guess_launch(const std::string& file, std::string_view source, const std::string& kernel,
                   std::string_view host_code = {});

inline std::string guess_scenario(const std::string& file, std::string_view source, const std::string& kernel) {
  return guess_launch(file, source, kernel).to_toml();
}

}  // namespace warploom::app
