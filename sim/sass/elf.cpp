#include "sim/sass/elf.h"

#include <algorithm>

namespace warploom::sass {

static_assert(sizeof(Elf::Header) == 64 && sizeof(Elf::Section) == 64 && sizeof(Elf::Symbol) == 24);

Elf::Elf(std::string_view file) : file_(file), header_(from(0).read<Header>()) {
  if (!file.starts_with("\177ELF")) from(0).fail("binary.not_elf"_id);
  ByteReader table = from(header_.sections_offset);
  for (int i = 0; i < header_.sections; ++i) sections_.push_back(table.read<Section>());
  for (ByteReader symbols = reader(".symtab"); !symbols.at_end();) symbols_.push_back(symbols.read<Symbol>());
}

const Elf::Section* Elf::find(std::string_view name) const {
  if (header_.section_of_names >= sections_.size()) return nullptr;
  const auto section = std::ranges::find(
      sections_, name, [&](const Section& it) { return text_at(&sections_[header_.section_of_names], it.name); });
  return section == sections_.end() ? nullptr : &*section;
}

ByteReader Elf::reader(std::string_view name) const {
  const Section* section = find(name);
  return section == nullptr ? from(file_.size()) : from(section->offset).part(section->size);
}

std::vector<Elf::Relocation> Elf::relocations_of(const std::string& section) const {
  std::vector<Relocation> all;
  for (ByteReader list = reader(".rela" + section); !list.at_end();) all.push_back(list.read<Relocation>());
  for (ByteReader list = reader(".rel" + section); !list.at_end();)
    all.push_back({list.read<uint64_t>(), list.read<uint32_t>(), list.read<uint32_t>(), 0});
  return all;
}

ByteReader Elf::from(size_t offset) const {
  ByteReader reader(file_, "format.cubin"_id);
  reader.take(offset);
  return reader;
}

std::string_view Elf::text_at(const Section* strings, size_t offset) const {
  return strings == nullptr ? "" : from(strings->offset + offset).zero_terminated();
}

}  // namespace warploom::sass
