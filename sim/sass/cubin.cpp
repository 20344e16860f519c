// Reads a cubin: an ELF file with a code section for each kernel, NVIDIA's attribute lists, and a
// DWARF line table whose "source" is the PTX.
#include <elf.h>

#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/sass/code.h"

namespace warploom::sass {
namespace {

constexpr MessageId kFormat = "format.cubin"_id;
constexpr size_t kInstructionBytes = 16;

class Elf {
 public:
  explicit Elf(std::string_view file) : file_(file), header_(from(0).read<Elf64_Ehdr>()) {
    if (!file.starts_with(ELFMAG)) from(0).fail("binary.not_elf"_id);
    ByteReader table = from(header_.e_shoff);
    for (int i = 0; i < header_.e_shnum; ++i) sections_.push_back(table.read<Elf64_Shdr>());
    for (ByteReader symbols = reader(".symtab"); !symbols.at_end();) symbols_.push_back(symbols.read<Elf64_Sym>());
  }

  // CUDA 13 moved the architecture from the flags' first byte to their second.
  int architecture() const { return int(header_.e_flags >> (header_.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 0xff); }
  const std::vector<Elf64_Sym>& symbols() const { return symbols_; }
  std::string name_of(const Elf64_Sym& symbol) const { return std::string(text_at(find(".strtab"), symbol.st_name)); }

  const Elf64_Shdr* find(std::string_view name) const {
    if (header_.e_shstrndx >= sections_.size()) return nullptr;
    const auto section = std::ranges::find(
        sections_, name, [&](const Elf64_Shdr& it) { return text_at(&sections_[header_.e_shstrndx], it.sh_name); });
    return section == sections_.end() ? nullptr : &*section;
  }

  // A section that is absent reads as empty.
  ByteReader reader(std::string_view name) const {
    const Elf64_Shdr* section = find(name);
    return section == nullptr ? ByteReader("", kFormat) : from(section->sh_offset).part(section->sh_size);
  }

 private:
  ByteReader from(size_t offset) const {
    ByteReader reader(file_, kFormat);
    reader.take(offset);
    return reader;
  }

  std::string_view text_at(const Elf64_Shdr* strings, size_t offset) const {
    return strings == nullptr ? "" : from(strings->sh_offset + offset).zero_terminated();
  }

  std::string_view file_;
  Elf64_Ehdr header_;
  std::vector<Elf64_Shdr> sections_;
  std::vector<Elf64_Sym> symbols_;
};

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
  if (const Elf64_Shdr* shared = elf.find(".nv.shared." + name)) {
    // From Hopper on the section also holds the kilobyte that the system reserves in every block.
    code.static_shared_bytes = std::max(0, int(shared->sh_size) - (code.architecture >= 90 ? 1024 : 0));
  }
}

// Runs DWARF's line-number machine. Each sequence starts at a symbol that a relocation names.
class LineTable {
 public:
  LineTable(const Elf& elf, std::map<int, Code*> code_in_section)
      : elf_(elf), code_in_section_(std::move(code_in_section)) {
    for (ByteReader list = elf.reader(".rela.nv_debug_line_sass"); !list.at_end();) {
      const auto relocation = list.read<Elf64_Rela>();
      relocations_[relocation.r_offset] = relocation;
    }
    for (ByteReader list = elf.reader(".rel.nv_debug_line_sass"); !list.at_end();) {
      const auto relocation = list.read<Elf64_Rel>();
      relocations_[relocation.r_offset] = {relocation.r_offset, relocation.r_info, 0};
    }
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
      const size_t index = ELF64_R_SYM(relocation->second.r_info);
      if (index >= elf_.symbols().size()) table.fail("binary.unknown_symbol"_id);
      const Elf64_Sym& symbol = elf_.symbols()[index];
      code_ = code_in_section_[symbol.st_shndx];
      address_ = row_address_ = symbol.st_value + relocation->second.r_addend + operands.read<uint64_t>();
    }
  }

  // A row's line holds until the next row's address.
  void add_row() {
    const size_t count = code_ == nullptr ? 0 : code_->instructions.size();
    for (size_t i = row_address_ / kInstructionBytes; i < std::min(address_ / kInstructionBytes, count); ++i) {
      code_->instructions[i].ptx_line = row_line_;
    }
    row_address_ = address_;
    row_line_ = line_;
  }

  const Elf& elf_;
  std::map<int, Code*> code_in_section_;
  std::map<uint64_t, Elf64_Rela> relocations_;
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
    const Elf64_Sym& symbol = elf.symbols()[index];
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || (symbol.st_other & kIsKernel) == 0) continue;
    const std::string name = elf.name_of(symbol);
    Code& code = kernels[name];
    code_in_section[symbol.st_shndx] = &code;
    code.architecture = elf.architecture();
    read_attributes(elf, index, name, code);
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
