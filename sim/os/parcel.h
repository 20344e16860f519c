// Named byte strings: what is said to a child process, and what is kept in the compile cache.
#pragma once

#include <cstdio>
#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/bytes.h"
#include "sim/core/error.h"

namespace warploom::os {

class Parcel {
 public:
  Parcel() = default;
  Parcel(std::initializer_list<std::pair<const std::string, std::string>> items) : items_(items) {}

  // Reads one parcel through `take`, which gives that many more bytes. Throws InputError if it is not one.
  static Parcel read(const std::function<std::string(size_t)>& take);
  void write(const std::function<void(std::string_view)>& give) const;
  static Parcel unpack(std::string_view bytes);
  std::string pack() const;

  bool has(const std::string& name) const { return items_.contains(name); }
  std::string& operator[](const std::string& name) { return items_[name]; }
  const std::string& text(const std::string& name) const;  // empty if it is not there

  // Items called "name.0", "name.1" and so on.
  void add(const std::string& name, std::string item);
  std::vector<std::string_view> list(const std::string& name) const;

  // Plain structs and numbers go as their bytes.
  template <typename T>
  void put(const std::string& name, const T& value) {
    items_[name] = as_text(std::as_bytes(std::span(&value, 1)));
  }
  template <typename T>
  void put_all(const std::string& name, const std::vector<T>& values) {
    items_[name] = as_text(std::as_bytes(std::span(values)));
  }
  template <typename T>
  T get(const std::string& name) const {
    if (text(name).size() != sizeof(T)) refuse("system.parcel_lacks"_id, {{"item", name}});
    return read_as<T>(text(name).data());
  }
  template <typename T>
  std::vector<T> get_all(const std::string& name) const {
    std::vector<T> values(text(name).size() / sizeof(T));
    if (!values.empty()) std::memcpy(static_cast<void*>(values.data()), text(name).data(), values.size() * sizeof(T));
    return values;
  }

 private:
  std::map<std::string, std::string> items_;
  std::map<std::string, size_t> lengths_;  // of the lists that have been added to
};

// A child's side of the conversation, on its standard streams. From then on its own standard
// output goes to `printed()`, since kernels and libraries write there too.
class ParentLink {
 public:
  ParentLink();

  // Ends the process when the parent hangs up.
  static Parcel receive();
  void send(const Parcel& parcel) const;
  static std::string printed();  // since the last call

 private:
  std::FILE* output_;
};

}  // namespace warploom::os
