// A PTX file as plain data, with every name resolved. An instruction's index in
// Module::instructions is how traces, findings and probes refer to it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/geometry.h"
#include "sim/core/message.h"
#include "sim/ptx/opcode.h"
#include "sim/ptx/types.h"

namespace warploom::ptx {

struct Operand {
  enum class Kind : uint8_t {
    reg,       // Module::registers[index]; a video instruction may name a part of it, such as "b0"
    integer,   // value
    f32,       // value holds the bits
    f64,       // value holds the bits
    variable,  // the address of Module::variables[index], plus value
    function,  // Module::functions[index]
    label,     // Module::labels[index]
    special,   // a special register, such as %tid.x, called name
    sink,      // _
    list,      // {a, b}, (a, b) or a|b; also a vector register, and the halves of one of 128 bits
    address,   // [items[0] + value]; a texture's coordinates follow as items[1]
  };

  Kind kind = Kind::sink;
  bool negated = false;  // !p, or -r
  int index = 0;
  int64_t value = 0;
  std::string name;
  std::vector<Operand> items;

  bool is(Kind wanted) const { return kind == wanted; }

  // Calls visit on this operand and on all that it holds.
  template <typename Visit>
  void for_each(Visit&& visit) const {
    visit(*this);
    for (const Operand& item : items) item.for_each(visit);
  }
};

struct SourceLine {
  int file = 0;  // a key of Module::files; 0 is the PTX itself
  int line = 0;
  auto operator<=>(const SourceLine&) const = default;
};

struct Instruction {
  Opcode opcode = Opcode::unknown;
  std::vector<std::string> modifiers;  // all but the types and spaces
  std::vector<Type> types;
  std::vector<Space> spaces;
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  int function = 0;
  SourceLine source;  // the user's line, even for code inlined from a toolkit header
  int ptx_line = 0;
  size_t begin = 0;  // where the statement stands in Module::text
  size_t end = 0;

  bool is(Opcode wanted) const { return opcode == wanted; }
  const OpcodeTraits& traits() const { return traits_of(opcode); }
  bool has(std::string_view modifier) const;
  Space space() const { return spaces.empty() ? Space::generic : spaces.front(); }
  int vector_length() const { return has("v8") ? 8 : has("v4") ? 4 : has("v2") ? 2 : 1; }
  bool writes_first_operand() const;

  // Calls visit with the index of each register that the instruction writes, or reads.
  template <typename Visit>
  void for_each_written(Visit visit) const {
    if (writes_first_operand()) for_each_register(operands.front(), visit);
  }
  template <typename Visit>
  void for_each_read(Visit visit) const {
    if (guard) for_each_register(*guard, visit);
    for (size_t i = writes_first_operand() ? 1 : 0; i < operands.size(); ++i) for_each_register(operands[i], visit);
  }

 private:
  template <typename Visit>
  static void for_each_register(const Operand& operand, Visit& visit) {
    operand.for_each([&](const Operand& part) {
      if (part.is(Operand::Kind::reg)) visit(part.index);
    });
  }
};

struct Register {
  std::string name;
  Type type;
  int function;
};

struct Variable {
  // An address in an initialiser, which is known only once the module is loaded.
  struct Pointer {
    uint64_t offset;
    Operand target;
    int byte;  // -1 for the whole address, or the one byte of it that goes here
  };

  std::string name;
  Space space = Space::global;
  Type type = Type::b8;
  uint64_t bytes = 0;  // 0 for dynamic shared memory
  uint32_t alignment = 1;
  int function = -1;  // -1 at module scope
  bool is_array = false;
  bool is_hidden = false;  // a parameter that the tile compiler added, which the driver fills in
  std::string initial;
  std::vector<Pointer> pointers;

  // What its declaration in the source says and PTX does not, where someone has read that.
  std::optional<SourceLine> declared_at;
  int element_bytes = 0;
  std::vector<int64_t> shape;
};

struct Label {
  std::string name;
  int instruction = -1;    // -1 if it names a table or a prototype
  std::vector<int> table;  // the labels of a .branchtargets list
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool is_defined = false;
  std::vector<int> parameters;  // variables
  std::vector<int> results;
  int first = 0;  // its instructions, the last of which never falls through
  int end = 0;
  size_t parameters_end = 0;    // the place in Module::text of the ) after them, or where one would stand
  size_t declarations_end = 0;  // the place in Module::text before its first label or instruction
  std::optional<Dim3> max_threads;
  std::optional<Dim3> required_threads;
  std::optional<Dim3> required_cluster;  // __cluster_dims__
  bool needs_a_cluster = false;          // if it requires no shape, its launch must give one
  bool grid_counts_clusters = false;     // __block_size__
  std::optional<int> most_cluster_blocks;
};

struct Module {
  std::string text;
  int architecture = 0;   // 90 for sm_90
  size_t header_end = 0;  // the place in text after .version, .target and .address_size
  std::map<int, std::string> files;
  std::vector<Instruction> instructions;
  std::vector<Function> functions;
  std::vector<Register> registers;
  std::vector<Variable> variables;
  std::vector<Label> labels;

  std::string_view statement(int instruction) const;
  std::string spelling(int instruction) const;  // "ld.global.f32"
  std::string place(int instruction) const;     // "pick.cu:6"
  const std::string& file_of(int instruction) const { return files.at(instructions[instruction].source.file); }
  [[noreturn]] void refuse_at(int instruction, const Message& problem) const;
};

// The toolkit's headers are named this way in .file directives, wherever they are installed.
inline constexpr std::string_view kToolkitFolder = "<cuda>/";
// The compiler itself sees them here, so that nothing it makes holds a path of the machine.
inline constexpr std::string_view kToolkitMount = "/proc/self/fd/100/";

// Throws InputError, naming `file_name` and the line, if the text is not PTX.
Module parse(std::string text, const std::string& file_name);

// "pick<float>" for _Z4pickIfEvPKT_PS0_ii, and "cells" for a kernel's own variable of that name.
std::string readable_name(const std::string& symbol);
// "float const*", "int" and so on; none for an extern "C" function.
std::vector<std::string> parameter_types(const std::string& symbol);

}  // namespace warploom::ptx
