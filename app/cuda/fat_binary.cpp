#include "app/cuda/fat_binary.h"

#include <set>

#include "sim/core/bytes.h"
#include "sim/core/error.h"
#include "sim/ptx/lexer.h"
#include "sim/tile/tables.h"

namespace warploom::runtime {
namespace {

constexpr uint64_t kLargestBinary = 1 << 30;

// A program points to a wrapper, which points to a header. Entries follow that, each with a header of its own.
struct Wrapper {
  static constexpr uint32_t kLinked = 2;
  uint32_t magic;
  uint32_t version;
  Address header;
  Address sources;  // of a linked one: the header of each, and then null
};
struct Header {
  uint32_t magic;
  uint16_t version;
  uint16_t own_bytes;
  uint64_t bytes;
};
struct Entry {
  static constexpr uint16_t kPtx = 1;
  static constexpr uint16_t kTileIr = 128;
  uint16_t kind;
  uint16_t version;
  uint32_t own_bytes;
  uint64_t bytes;
};

// PTX is all ASCII, so any other byte of a string goes in octal.
std::string escaped_for_ptx(std::string_view text) {
  std::string escaped;
  for (const char it : text)
    escaped += uint8_t(it) >= 128 || it == '"' || it == '\\' ? fmt::format("\\{:03o}", uint8_t(it)) : std::string{it};
  return escaped;
}

void add_files_of(const tile::Body& body, std::set<std::string>& files) {
  for (const tile::Op& op : body.ops) {
    if (!op.file.empty()) files.insert(op.file);
    for (const tile::Body& inner : op.bodies) add_files_of(inner, files);
  }
}

class FatBinaryReader {
 public:
  FatBinaryReader(Memory& memory, const Host& host) : memory_(memory), host_(host) {}

  DeviceCode read(Address binary) {
    const auto wrapper = read_at<Wrapper>(binary);
    code_.needs_linking = wrapper.version == Wrapper::kLinked;
    if (!code_.needs_linking) add_source(wrapper.header);
    for (Address at = wrapper.sources; code_.needs_linking && read_at<Address>(at) != 0; at += sizeof(Address))
      add_source(read_at<Address>(at));
    return std::move(code_);
  }

  DeviceCode read_bare(Address start) {
    add_source(start);
    return std::move(code_);
  }

 private:
  std::string bytes_at(Address address, uint64_t count) {
    std::string bytes(std::min(count, kLargestBinary), '\0');
    if (!memory_.read(address, std::as_writable_bytes(std::span(bytes)))) refuse("cuda.unreadable_code"_id);
    return bytes;
  }

  template <typename T>
  T read_at(Address address) {
    return read_as<T>(bytes_at(address, sizeof(T)).data());
  }

  void add_source(Address start) {
    const auto header = read_at<Header>(start);
    const std::string entries = bytes_at(start + header.own_bytes, header.bytes);
    for (ByteReader reader(entries, "format.fat_binary"_id); !reader.at_end();) {
      const auto entry = reader.read<Entry>();
      reader.take(entry.own_bytes - sizeof(Entry));
      const std::string contents(reader.take(entry.bytes));
      if (entry.kind == Entry::kPtx)
        return code_.ptx.push_back(ptx_with_shown_names(contents.substr(0, contents.find('\0')), host_));
      if (entry.kind == Entry::kTileIr) return void(code_.tile_ir = tile_ir_with_shown_names(contents, host_));
    }
    refuse("cuda.no_ptx"_id);
  }

  Memory& memory_;
  const Host& host_;
  DeviceCode code_;
};

}  // namespace

std::string ptx_with_shown_names(std::string ptx, const Host& host) {
  for (size_t at = ptx.find(".file"); at != std::string::npos; at = ptx.find(".file", at + 1)) {
    const size_t before = ptx.find_last_not_of(" \t", at - 1);
    if (before >= at || ptx[before] != '\n' || ptx.find('"', at) > ptx.find('\n', at)) continue;
    const size_t first = ptx.find('"', at) + 1;
    const size_t size = ptx.find('"', first) - first;
    const os::Path path = ptx::text_of_string(std::string_view(ptx).substr(first - 1, size + 2));
    ptx.replace(
        first, size,
        escaped_for_ptx(host.shown_name(path).value_or(std::string(ptx::kToolkitFolder) + path.filename().string())));
  }
  return ptx;
}

// The bytecode's strings cannot change their lengths. But its reader drops the slashes that a path starts with.
std::string tile_ir_with_shown_names(std::string bytecode, const Host& host) {
  const auto rename = [&](const std::string& path, const std::string& name) {
    if (name.size() > path.size()) return;
    for (size_t at = bytecode.find(path); at != std::string::npos; at = bytecode.find(path, at + path.size()))
      bytecode.replace(at, path.size(), std::string(path.size() - name.size(), '/') + name);
  };
  bytecode.resize(tile::Tables(bytecode).size());  // tileiras refuses the fat binary's padding
  std::set<std::string> files;
  for (const tile::Function& kernel : tile::read_bytecode(bytecode).kernels) add_files_of(kernel.body, files);
  for (const std::string& file : files)
    rename("/" + file, host.shown_name("/" + file).value_or(os::Path(file).filename()));
  return bytecode;
}

DeviceCode read_fat_binary(Memory& memory, const Host& host, Address binary) {
  return FatBinaryReader(memory, host).read(binary);
}

DeviceCode read_bare_fat_binary(Memory& memory, const Host& host, Address start) {
  return FatBinaryReader(memory, host).read_bare(start);
}

}  // namespace warploom::runtime
