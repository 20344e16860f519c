#include "app/cuda/checks/guards.h"

namespace warploom::runtime {
namespace {

constexpr size_t kMostGuards = 64;  // any more go unwatched

Address page_of(Address address) { return address / kPageBytes * kPageBytes; }

}  // namespace

void Guards::protect(const Guard& guard, Host::Access left) {
  host_.protect(page_of(guard.first), guard.end - page_of(guard.first), left);
}

// Where guards overlap, the stricter must come last.
void Guards::close_all() {
  for (const bool is_written : {false, true}) {
    for (const Guard& guard : guards_) {
      if (guard.is_written == is_written) protect(guard, is_written ? Host::Access::none : Host::Access::read);
    }
  }
}

void Guards::add(const Buffer& buffer, const Extent& extent, bool is_written, const Ticket& ticket,
                 const Message& user) {
  if (!buffer.is_shared() || extent.empty()) return;
  Guard guard{buffer.address + extent.first, buffer.address + extent.end, is_written, ticket, user};
  const auto same = std::ranges::find_if(guards_, [&](const Guard& it) {
    return it.first == guard.first && it.end == guard.end && it.is_written == is_written &&
           it.ticket.stream == ticket.stream;
  });
  if (same != guards_.end()) {
    *same = std::move(guard);
  } else if (guards_.size() < kMostGuards) {
    guards_.push_back(std::move(guard));
    close_all();
  }
}

void Guards::release_if(const std::function<bool(const Guard&)>& is_over) {
  for (const Guard& guard : guards_) {
    if (is_over(guard)) protect(guard, Host::Access::all);
  }
  if (std::erase_if(guards_, is_over) > 0) close_all();
}

void Guards::release_done_by(const Moment& moment) {
  release_if([&](const Guard& it) { return it.ticket.is_done_by(moment); });
}

void Guards::release(const Buffer& buffer) {
  release_if([&](const Guard& it) { return buffer.holds(it.first); });
}

std::optional<Guard> Guards::trip(Address address, bool is_write) {
  const auto broken = std::ranges::find_if(
      guards_, [&](const Guard& it) { return address >= it.first && address < it.end && (it.is_written || is_write); });
  std::optional<Guard> result = broken == guards_.end() ? std::nullopt : std::optional(*broken);
  release_if([&](const Guard& it) { return address >= page_of(it.first) && page_of(address) < it.end; });
  return result;
}

}  // namespace warploom::runtime
