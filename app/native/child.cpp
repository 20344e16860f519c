#include "app/native/child.h"

#include "sim/core/geometry.h"

namespace warploom::runtime {
namespace {

constexpr uint64_t kGapBytes = 1 << 20;  // between pieces of shared memory

}  // namespace

const Request* Child::next_request() {
  Request request;
  if (!guest_.receive(std::as_writable_bytes(std::span(&request, 1)))) return nullptr;
  request.name.back() = '\0';
  texts_.begin(request, sites_);
  return &(request_ = request);
}

// Addresses are used again only when all have been used.
std::optional<Address> Child::find_room(uint64_t bytes) {
  const uint64_t needed = round_up(bytes, kGapBytes) + kGapBytes;
  for (int laps = 0; laps < 2;) {
    if (next_shared_ + needed > kSharedStart + kSharedBytes) {
      next_shared_ = kSharedStart;
      ++laps;
    }
    const auto next = shared_.lower_bound(next_shared_);
    if (next == shared_.end() || next->first - next_shared_ >= needed)
      return std::exchange(next_shared_, next_shared_ + needed);
    next_shared_ = next->first + round_up(next->second, kGapBytes) + kGapBytes;
  }
  return std::nullopt;
}

std::optional<Host::Shared> Child::share(uint64_t bytes) {
  const std::optional<Address> address = find_room(bytes);
  if (!address) return std::nullopt;
  const std::span<std::byte> ours = guest_.map(*address - kSharedStart, bytes);
  if (ours.empty()) refuse("native.no_room"_id);
  shared_[*address] = bytes;
  tell({Order::Kind::map, 0, *address, bytes});
  return Shared{*address, ours};
}

void Child::unshare(const Shared& shared) {
  shared_.erase(shared.address);
  guest_.unmap(shared.address - kSharedStart, shared.bytes);
  tell({Order::Kind::unmap, 0, shared.address, shared.bytes.size()});
}

void Child::print(std::string_view text) {
  tell({.kind = Order::Kind::print, .bytes = text.size()});
  guest_.send(text);
}

void Child::protect(Address address, uint64_t bytes, Access left) {
  const int value = left == Access::all    ? Order::kMayRead | Order::kMayWrite
                    : left == Access::read ? Order::kMayRead
                                           : 0;
  tell({Order::Kind::protect, value, address, bytes});
}

std::optional<uint64_t> Child::size_on_the_heap(Address address) const {
  HeapEntry entry;
  read(heap_table + HeapEntry::slot_of(address) * sizeof(entry), std::as_writable_bytes(std::span(&entry, 1)));
  return address != 0 && entry.is_for(address) ? std::optional(entry.bytes) : std::nullopt;
}

std::string Child::buffer_name() {
  const std::string& assigned = lines_[request_.thread].assigned;
  return assigned.empty() ? texts_.buffer_name(site()) : assigned;
}

void Child::add_source(const std::string& path, const std::string& text) {
  std::error_code ignored;
  built_.add_file(weakly_canonical(os::Path(path), ignored), text);
}

void Child::set_line(const std::string& path, int line, const std::string& assigned) {
  const gpu::SourceFile* file = built_.file_at(path);
  lines_[request_.thread] = {file != nullptr ? Site{file->name, line} : Site(), assigned};
}

app::Sources Child::sources() const {
  app::Sources all{.defines = built_.defines, .may_lack_defines = !built_.path.empty()};
  for (const auto& [path, file] : built_.files) all.files.push_back(file);
  return all;
}

std::optional<std::string> Child::shown_name(const std::string& path) const {
  const gpu::SourceFile* file = built_.file_at(path);
  return file == nullptr ? std::nullopt : std::optional(file->name);
}

}  // namespace warploom::runtime
