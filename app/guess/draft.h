// A scenario in the making, as the launch form has it. Sizes and values are the text of expressions.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/element.h"

namespace warploom::app {

struct Draft {
  struct Argument {
    std::string name;  // a member's has its struct's before it, as in "matrix.rows"
    Element element = Element::f32;
    bool is_buffer = false;
    std::string size;              // a buffer's count, or its shape with commas; or a scalar's value
    std::string init;              // an expression, values with commas, a text in quotes, or a file's name
    std::vector<Argument> fields;  // of a struct, or of each struct in a buffer. None has fields of its own
    int repeat = 1;                // for a member that is an array
    std::string offset;            // of the pointer that the kernel gets, in bytes from the buffer's start
    bool guesses_size = false;
    bool guesses_init = false;
    std::string declaration;  // in a kernel of our making, where its type is more than a number or a pointer to one

    bool is_padding() const { return name.ends_with(" padding"); }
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
  std::string include;  // folders, with commas
  bool as_written = false;
  std::vector<Argument> arguments;
  std::vector<Argument> variables;
  std::vector<Constant> constants;
  std::set<std::string> guessed;  // of "grid", "block", "shared_bytes" and the constants

  // The scalars and buffers among the arguments, the members of those that are structs, and the variables.
  std::vector<Argument*> inputs();
  // Its paths start from the folder `from`. This makes them start from `to`.
  void move(const std::filesystem::path& from, const std::filesystem::path& to);
  std::string to_toml() const;
};

// Cuts at the commas outside brackets.
std::vector<std::string> parts_of_list(std::string_view text);

}  // namespace warploom::app
