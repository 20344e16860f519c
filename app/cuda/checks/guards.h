// Catches the host at managed or pinned memory that the device may still be using. Such pages are
// closed to the program until it has waited, so that touching one is a fault that it tells us of.
#pragma once

#include <functional>

#include "app/cuda/memory.h"
#include "app/cuda/timeline.h"

namespace warploom::runtime {

struct Guard {
  Address first = 0;
  Address end = 0;
  bool is_written = false;  // otherwise the host may still read it
  Ticket ticket;
  Message user;  // "fill, launched at add.cu:12,"
};

class Guards {
 public:
  explicit Guards(Host& host) : host_(host) {}

  void add(const Buffer& buffer, const Extent& extent, bool is_written, const Ticket& ticket, const Message& user);
  void release_done_by(const Moment& moment);
  void release(const Buffer& buffer);
  // Opens the address's page, and returns the guard that the access broke, if it did not just share a page with one.
  std::optional<Guard> trip(Address address, bool is_write);

 private:
  void release_if(const std::function<bool(const Guard&)>& is_over);
  void protect(const Guard& guard, Host::Access left);
  void close_all();

  Host& host_;
  std::vector<Guard> guards_;
};

}  // namespace warploom::runtime
