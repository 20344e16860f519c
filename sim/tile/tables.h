// The sections of Tile IR bytecode that its functions refer to: strings, types, constants and source lines.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "sim/core/bytes.h"
#include "sim/tile/module.h"

namespace warploom::tile {

class Tables {
 public:
  explicit Tables(std::string_view bytecode);

  size_t size() const { return size_; }  // of the bytecode, without any padding after it
  bool is_at_least_13_4() const { return minor_ >= 4; }
  ByteReader functions() const;
  std::vector<Global> globals() const;

  // Each reads an index, and gives what it stands for.
  std::string_view string(ByteReader& in) const;
  const Type& type(ByteReader& in) const;
  std::string_view constant(ByteReader& in) const;
  const Type& type_at(int index) const { return types_[index]; }

  // Functions count from 1, and a function's operations from 1 too, in the order that they are written.
  void locate(uint64_t function, uint64_t position, Op& op) const;

 private:
  ByteReader section(int id) const;
  void read_debug_section();
  Type read_type(ByteReader in) const;
  Type read_view(ByteReader& in, uint64_t tag) const;
  bool find_users_line(uint64_t location, Op& op, int& steps_left) const;

  size_t size_ = 0;
  int minor_ = 0;
  std::map<int, std::string_view> sections_;
  std::vector<std::string_view> strings_;
  std::vector<std::string_view> constants_;
  std::vector<Type> types_;
  std::vector<uint32_t> first_locations_;  // by function
  std::vector<uint64_t> locations_;
  std::vector<std::string_view> debug_entries_;
};

// A count, and then that many little-endian integers.
template <typename T>
Shape read_list(ByteReader& in) {
  Shape list(in.count());
  for (int64_t& item : list) item = in.read<T>();
  return list;
}

}  // namespace warploom::tile
