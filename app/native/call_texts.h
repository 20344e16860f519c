// How the source writes the call that is being served. A line may hold several calls of one family, and only their
// return addresses tell them apart: the first to be made is taken for the first on the line, and so on.
#pragma once

#include <map>
#include <vector>
#include "app/native/sites.h"

namespace warploom::runtime {

class CallTexts {
 public:
  explicit CallTexts(const Built& built) : built_(built) {}

  // Each call must come here in its turn. It is one of a family if it allocates, copies or fills.
  void begin(const Request& request, Sites& sites);

  // Empty if it is not known.
  std::string_view argument(size_t index) const { return index < arguments_.size() ? arguments_[index] : ""; }
  // "d_a", if the call has the `&d_a` of an allocation. Otherwise a name is made from the line's number.
  std::string buffer_name(const Site& site) const;

 private:
  using Arguments = std::vector<std::string_view>;

  Arguments look_up(const Site& site, size_t family);

  const Built& built_;
  Arguments arguments_;
  std::map<uint64_t, Arguments> known_;                           // by return address
  std::map<std::tuple<std::string, int, size_t>, size_t> turns_;  // by line and family
};

}  // namespace warploom::runtime
