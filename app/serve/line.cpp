#include "app/serve/line.h"

#include <algorithm>
#include <iterator>

namespace warploom::serve {

using namespace std::chrono_literals;

void Line::count_arrival(const std::string& address) {
  const auto now = std::chrono::steady_clock::now();
  while (!last_minute_.empty() && now - last_minute_.front().time >= 1min) last_minute_.pop_front();
  if (std::ranges::count(last_minute_, address, &Arrival::address) >= limits_.per_minute)
    throw TooOften({"serve.too_often"_id, {{"most", limits_.per_minute}}});
  last_minute_.push_back({address, now});
}

Line::Turn::Turn(Line& line, const std::string& address) : line_(line) {
  const std::scoped_lock lock(line.mutex_);
  std::list<Place>& places = line.places_;
  if (std::ssize(places) >= line.limits_.at_once + line.limits_.waiting)
    throw LineIsFull({"serve.busy"_id, {{"waiting", line.limits_.waiting}}});
  line.count_arrival(address);
  const ptrdiff_t earlier = std::ranges::count(places, address, &Place::address);
  const auto first_waiting = std::ranges::next(places.begin(), line.limits_.at_once, places.end());
  const auto later = std::find_if(first_waiting, places.end(), [&](const Place& it) { return it.earlier > earlier; });
  place_ = places.insert(later, {address, earlier});
}

Line::Turn::~Turn() {
  const std::scoped_lock lock(line_.mutex_);
  line_.places_.erase(place_);
  line_.has_moved_.notify_all();
}

void Line::Turn::await(const Progress& progress) const {
  const auto has_come = [&] { return std::distance(line_.places_.begin(), place_) < line_.limits_.at_once; };
  std::unique_lock lock(line_.mutex_);
  while (!line_.has_moved_.wait_for(lock, 200ms, has_come)) progress.stop_if_cancelled();
}

}  // namespace warploom::serve
