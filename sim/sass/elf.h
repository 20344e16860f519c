// The parts of a 64-bit ELF file that a cubin uses. The structs are laid out as the file has them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "sim/core/bytes.h"

namespace warploom::sass {

// It refers to the file's bytes. Everything here throws InputError if they are damaged.
class Elf {
 public:
  struct Header {
    std::array<uint8_t, 8> identity;
    uint8_t abi_version;
    std::array<uint8_t, 31> unread;
    uint64_t sections_offset;
    uint32_t flags;
    std::array<uint16_t, 4> sizes;
    uint16_t sections;
    uint16_t section_of_names;
  };
  struct Section {
    uint32_t name;
    uint32_t type;
    uint64_t flags;
    uint64_t address;
    uint64_t offset;
    uint64_t size;
    std::array<uint8_t, 24> unread;
  };
  struct Symbol {
    uint32_t name;
    uint8_t binding_and_type;
    uint8_t other;
    uint16_t section;
    uint64_t value;
    uint64_t size;

    bool is_function() const { return (binding_and_type & 0xf) == 2; }
  };
  struct Relocation {
    uint64_t offset;
    uint32_t type;
    uint32_t symbol;
    int64_t addend;
  };

  explicit Elf(std::string_view file);

  const Header& header() const { return header_; }
  const std::vector<Symbol>& symbols() const { return symbols_; }
  std::string name_of(const Symbol& symbol) const { return std::string(text_at(find(".strtab"), symbol.name)); }

  const Section* find(std::string_view name) const;
  ByteReader reader(std::string_view name) const;  // a section that is absent reads as empty
  std::vector<Relocation> relocations_of(const std::string& section) const;

 private:
  ByteReader from(size_t offset) const;
  std::string_view text_at(const Section* strings, size_t offset) const;

  std::string_view file_;
  Header header_;
  std::vector<Section> sections_;
  std::vector<Symbol> symbols_;
};

}  // namespace warploom::sass
