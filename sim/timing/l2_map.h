// Where a line is in the L2 cache.
//
// L2 has two sides, each near half of the SMs and cut into slices. A line's home is a slice on one side. An SM on
// the other side goes to a slice of its own side, which passes the request on over a link and keeps a copy.
#pragma once

#include <optional>

#include "sim/device/profile.h"
#include "sim/timing/activity.h"
#include "sim/timing/resources.h"

namespace warploom::timing {

class L2Map {
 public:
  struct Place {
    int home;        // its side
    uint64_t slice;  // among those of either side. It may be more than their number, and then counts round again

    uint64_t slice_on(int side) const { return 2 * slice + side; }
  };

  // `sms` are timed, of the `sms_in_use` by the whole launch. `uploaded_bytes` is empty for cold caches.
  L2Map(const Profile& gpu, std::optional<uint64_t> uploaded_bytes, int sms, double sms_in_use);

  int side_of(int sm) const { return sm / sms_in_a_row_ % 2; }
  Place place_of(Line line) const;
  bool is_far(int side, Place place) const { return has_two_sides_ && place.home != side; }
  // Whether the upload before the launch has left it at its home.
  bool is_resident(Line line) const;

 private:
  uint64_t run_of(Line line) const { return line.number >> run_bits_; }

  bool has_two_sides_;
  int run_bits_;  // a run of lines has one home
  uint64_t slices_on_a_side_;
  int choice_bits_;
  int sms_in_a_row_;  // on one side
  double resident_share_;
};

}  // namespace warploom::timing
