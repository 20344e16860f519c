#include "sim/os/parcel.h"

#include <fmt/format.h>

namespace warploom::os {
namespace {

constexpr std::string_view kMagic = "WLP1";
constexpr uint64_t kMostItems = 1 << 16;
constexpr uint64_t kMostItemBytes = uint64_t{1} << 36;

}  // namespace

Parcel Parcel::read(const std::function<std::string(size_t)>& take) {
  const auto number = [&](uint64_t most) {
    const auto value = read_as<uint64_t>(take(sizeof(uint64_t)).data());
    if (value > most) refuse("system.damaged_parcel"_id);
    return value;
  };
  if (take(kMagic.size()) != kMagic) refuse("system.not_a_parcel"_id);
  Parcel parcel;
  for (uint64_t count = number(kMostItems); count > 0; --count) {
    const std::string name = take(number(kMostItems));
    parcel.items_[name] = take(number(kMostItemBytes));
  }
  return parcel;
}

void Parcel::write(const std::function<void(std::string_view)>& give) const {
  const auto number = [&](uint64_t value) { give(as_text(std::as_bytes(std::span(&value, 1)))); };
  give(kMagic);
  number(items_.size());
  for (const auto& [name, item] : items_) {
    number(name.size());
    give(name);
    number(item.size());
    give(item);
  }
}

Parcel Parcel::unpack(std::string_view bytes) {
  ByteReader reader(bytes, "format.message"_id);
  return read([&](size_t count) { return std::string(reader.take(count)); });
}

std::string Parcel::pack() const {
  std::string bytes;
  write([&](std::string_view part) { bytes += part; });
  return bytes;
}

const std::string& Parcel::text(const std::string& name) const {
  static const std::string nothing;
  const auto item = items_.find(name);
  return item == items_.end() ? nothing : item->second;
}

void Parcel::add(const std::string& name, std::string item) {
  items_[fmt::format("{}.{}", name, lengths_[name]++)] = std::move(item);
}

std::vector<std::string_view> Parcel::list(const std::string& name) const {
  std::vector<std::string_view> all;
  while (has(fmt::format("{}.{}", name, all.size()))) all.emplace_back(text(fmt::format("{}.{}", name, all.size())));
  return all;
}

}  // namespace warploom::os
