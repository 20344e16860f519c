// Reads a cubin: an ELF file with a code section for each kernel, NVIDIA's attribute lists, and a
// DWARF line table whose "source" is the PTX.
#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/sass/code.h"
#include "sim/sass/elf.h"

namespace warploom::sass {
namespace {

constexpr size_t kInstructionBytes = 16;

// CUDA 13 moved it from the flags' first byte to their second.
int architecture_of(const Elf::Header& header) { return int(header.flags >> (header.abi_version >= 8 ? 8 : 0) & 0xff); }

// Calls visit(attribute, data) for each attribute of a .nv.info section that carries data.
template <typename Visit>
void for_each_attribute(ByteReader info, Visit visit) {
  constexpr uint8_t kSized = 4;
  while (!info.at_end()) {
    const auto format = info.read<uint8_t>();
    const auto attribute = info.read<uint8_t>();
    const auto size = info.read<uint16_t>();
    if (format == kSized) visit(attribute, info.part(size));
  }
}

void read_attributes(const Elf& elf, size_t symbol, const std::string& name, Code& code) {
  constexpr uint8_t kRequiredThreads = 0x10;
  constexpr uint8_t kFrameSize = 0x11;
  constexpr uint8_t kRegisterCount = 0x2f;
  for_each_attribute(elf.reader(".nv.info"), [&](uint8_t attribute, ByteReader data) {
    if ((attribute != kRegisterCount && attribute != kFrameSize) || data.read<uint32_t>() != symbol) return;
    (attribute == kRegisterCount ? code.registers : code.local_bytes) = data.read<int32_t>();
  });
  for_each_attribute(elf.reader(".nv.info." + name), [&](uint8_t attribute, ByteReader data) {
    if (attribute == kRequiredThreads) code.required_threads = data.read<int32_t>();
  });
  if (const Elf::Section* shared = elf.find(".nv.shared." + name)) {
    // From Hopper on the section also holds the kilobyte that the system reserves in every block.
    code.static_shared_bytes = std::max(0, int(shared->size) - (code.architecture >= 90 ? 1024 : 0));
  }
}

// Runs DWARF's line-number machine. Each sequence starts at a symbol that a relocation names.
class LineTable {
 public:
  LineTable(const Elf& elf, std::map<int, Code*> code_in_section)
      : elf_(elf), code_in_section_(std::move(code_in_section)) {
    for (const Elf::Relocation& it : elf.relocations_of(".nv_debug_line_sass")) relocations_[it.offset] = it;
  }

  void apply() {
    ByteReader table = elf_.reader(".nv_debug_line_sass");
    while (!table.at_end()) {
      const size_t length = table.read<uint32_t>();
      const size_t end = table.position() + length;
      table.read<uint16_t>();
      ByteReader header = table.part(table.read<uint32_t>());
      unit_ = header.read<Unit>();
      if (unit_.line_range == 0) table.fail("binary.no_line_range"_id);
      while (table.position() < end) step(table);
    }
  }

 private:
  struct Unit {
    uint8_t instruction_bytes;
    uint8_t is_statement;
    int8_t line_base;
    uint8_t line_range;
    uint8_t first_special;
  };
  enum Opcode : uint8_t {
    extended,
    copy,
    advance_pc,
    advance_line,
    set_file,
    set_column,
    const_add_pc = 8,
    fixed_advance_pc
  };
  enum ExtendedOpcode : uint8_t { end_sequence = 1, set_address };

  void step(ByteReader& table) {
    const auto opcode = table.read<uint8_t>();
    if (opcode >= unit_.first_special) {
      const int special = opcode - unit_.first_special;
      address_ += special / unit_.line_range * unit_.instruction_bytes;
      line_ += unit_.line_base + special % unit_.line_range;
      add_row();
      return;
    }
    switch (opcode) {
      case extended: step_extended(table); break;
      case copy: add_row(); break;
      case advance_pc: address_ += table.varint() * unit_.instruction_bytes; break;
      case advance_line: line_ += table.signed_varint(); break;
      case set_file:
      case set_column: table.varint(); break;
      case const_add_pc: address_ += (255 - unit_.first_special) / unit_.line_range * unit_.instruction_bytes; break;
      case fixed_advance_pc: address_ += table.read<uint16_t>(); break;
      default: break;
    }
  }

  void step_extended(ByteReader& table) {
    const size_t length = table.count();
    const auto relocation = relocations_.find(table.position() + 1);
    ByteReader operands = table.part(length);
    const auto opcode = operands.read<uint8_t>();
    if (opcode == end_sequence) {
      add_row();
      line_ = 1;
      code_ = nullptr;
    } else if (opcode == set_address && relocation != relocations_.end()) {
      const size_t index = relocation->second.symbol;
      if (index >= elf_.symbols().size()) table.fail("binary.unknown_symbol"_id);
      const Elf::Symbol& symbol = elf_.symbols()[index];
      code_ = code_in_section_[symbol.section];
      address_ = row_address_ = symbol.value + relocation->second.addend + operands.read<uint64_t>();
    }
  }

  // A row's line holds until the next row's address.
  void add_row() {
    const size_t count = code_ == nullptr ? 0 : code_->instructions.size();
    for (size_t i = row_address_ / kInstructionBytes; i < std::min<uint64_t>(address_ / kInstructionBytes, count);
         ++i) {
      code_->instructions[i].ptx_line = row_line_;
    }
    row_address_ = address_;
    row_line_ = line_;
  }

  const Elf& elf_;
  std::map<int, Code*> code_in_section_;
  std::map<uint64_t, Elf::Relocation> relocations_;
  Unit unit_{};
  Code* code_ = nullptr;
  uint64_t address_ = 0;
  uint64_t row_address_ = 0;
  int64_t line_ = 1;
  int64_t row_line_ = 1;
};

}  // namespace

std::map<std::string, Code> read_cubin(std::string_view cubin) {
  constexpr uint8_t kIsKernel = 0x10;
  const Elf elf(cubin);
  std::map<std::string, Code> kernels;
  std::map<int, Code*> code_in_section;
  for (size_t index = 0; index < elf.symbols().size(); ++index) {
    const Elf::Symbol& symbol = elf.symbols()[index];
    if (!symbol.is_function() || (symbol.other & kIsKernel) == 0) continue;
    const std::string name = elf.name_of(symbol);
    Code& code = kernels[name];
    code_in_section[symbol.section] = &code;
    code.architecture = architecture_of(elf.header());
    read_attributes(elf, index, name, code);
    if (code.architecture < kOldestArchitecture) continue;
    for (ByteReader text = elf.reader(".text." + name); !text.at_end();) {
      code.instructions.push_back({text.read<uint64_t>(), text.read<uint64_t>()});
    }
  }
  LineTable(elf, std::move(code_in_section)).apply();
  return kernels;
}

std::string embedded_ptx(std::string_view cubin) {
  std::string text(Elf(cubin).reader(".nv_debug_ptx_txt").rest());
  std::ranges::replace(text, '\0', '\n');
  return text;
}

}  // namespace warploom::sass
