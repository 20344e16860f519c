// A whole program against time: a row for the host, and one for each stream. A real GPU's rows go below the
// simulator's, on the same scale.
#pragma once

#include <map>

#include "app/ui/views/host.h"

namespace warploom::ui {

class HostTimeline {
 public:
  explicit HostTimeline(const HostView& view);

  size_t rows() const;
  void draw(const Rect& area) const;
  // Of the selected call, if it is too short to make out.
  bool needs_a_close_up() const;
  void draw_close_up(const Rect& area) const;

 private:
  // One run of the program. Its streams go device by device, and if there are too many, the last row takes the rest.
  struct Track {
    Track(const runtime::Record& of, std::vector<int> calls_of_events);
    Message label_of(size_t row) const;

    const runtime::Record* record;
    std::vector<int> calls;    // for each event, the simulated one that it stands for, or HostEvent::kNone
    std::vector<int> streams;  // the first of each row
    std::map<int, size_t> row_of;
    double zero = 0;  // the time at the left edge
  };

  double length_of_selection() const;
  void draw_tracks(Rect area, const std::vector<double>& firsts, double span) const;
  void draw_row(const Track& track, const Rect& area, std::optional<size_t> row, double first, double span) const;
  float width_of_labels() const;

  const HostView& view_;
  std::vector<Track> tracks_;
  double whole_ = 1;
};

}  // namespace warploom::ui
