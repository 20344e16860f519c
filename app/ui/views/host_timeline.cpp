#include "app/ui/views/host_timeline.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace warploom::ui {
namespace {

using runtime::HostEvent;

constexpr size_t kMostStreamRows = 8;

// From the first call that gives the device work to the end of its last work.
std::pair<double, double> working_time_of(const runtime::Record& record) {
  const auto first = std::ranges::find_if(record.events, app::is_work);
  if (first == record.events.end()) return {0, record.totals.microseconds};
  double end = 0;
  for (const HostEvent& it : record.events)
    end = std::max(end, app::is_work(it) ? std::max(it.host_end, it.device_end) : 0);
  return {first->host_start, end};
}

// The stretch is a start and a length, as shares of the whole.
void zoom_and_drag(const Rect& area, std::pair<double, double>& stretch) {
  if (!Canvas::hovered(area)) return;
  const ImGuiIO& io = ImGui::GetIO();
  auto& [start, share] = stretch;
  const double before = std::exchange(share, std::clamp(share * std::exp2(-io.MouseWheel / 2), 1e-6, 1.0));
  start += (before - share) * (io.MousePos.x - area.x) / area.w -
           (ImGui::IsMouseDragging(ImGuiMouseButton_Left) ? share * io.MouseDelta.x / area.w : 0);
  start = std::clamp(start, 0.0, 1 - share);
}

}  // namespace

HostTimeline::Track::Track(const runtime::Record& of, std::vector<int> calls_of_events)
    : record(&of), calls(std::move(calls_of_events)) {
  std::set<std::pair<int, int>> used{{0, 0}};
  for (const HostEvent& it : of.events) {
    if (it.stream != HostEvent::kNone)
      used.emplace(of.stream_devices.empty() ? 0 : of.stream_devices[it.stream], it.stream);
  }
  for (const auto& [device, stream] : used) {
    row_of[stream] = std::min(streams.size(), kMostStreamRows - 1);
    if (streams.size() < kMostStreamRows) streams.push_back(stream);
  }
}

Message HostTimeline::Track::label_of(size_t row) const {
  const std::vector<int>& devices = record->stream_devices;
  const int stream = streams[row];
  const int device = devices.empty() ? 0 : devices[stream];
  const MessageId id = row + 1 == kMostStreamRows && row_of.size() > kMostStreamRows ? "host_view.streams"_id
                       : devices.empty()  ? (streams.size() == 1 ? "host_view.device"_id : "host_view.stream"_id)
                       : stream == device ? "host_view.gpu"_id
                                          : "host_view.gpu_stream"_id;
  return {id, {{"stream", stream}, {"device", device}}};
}

// A real GPU's first allocations can take longer than all the work, so two runs are lined up where the work begins.
HostTimeline::HostTimeline(const HostView& view) : view_(view) {
  std::vector<int> calls(view.events.size());
  std::iota(calls.begin(), calls.end(), 0);
  tracks_.emplace_back(view.program.record, calls);
  const std::optional<app::MeasuredProgram>& measured = view.program.measured;
  if (!measured) {
    whole_ = std::max(view.program.record.totals.microseconds, whole_);
    return;
  }
  calls.assign(measured->record.events.size(), HostEvent::kNone);
  for (size_t i = 0; i < measured->twins.size(); ++i) {
    if (measured->twins[i] != HostEvent::kNone) calls[measured->twins[i]] = int(i);
  }
  tracks_.emplace_back(measured->record, calls);
  for (Track& track : tracks_) {
    const auto [start, end] = working_time_of(*track.record);
    track.zero = start;
    whole_ = std::max(whole_, 1.02 * (end - start));
  }
}

size_t HostTimeline::rows() const {
  size_t count = 0;
  for (const Track& track : tracks_) count += track.streams.size() + 1;
  return count;
}

float HostTimeline::width_of_labels() const {
  return em(view_.program.record.stream_devices.empty() ? 5.5F : 8) + (tracks_.size() > 1 ? em(5) : 0);
}

// Events that fall on a pixel that is already drawn are skipped, so thousands of launches cost little.
void HostTimeline::draw_row(const Track& track, const Rect& area, std::optional<size_t> row, double first,
                            double span) const {
  const Theme& theme = view_.theme;
  Canvas::fill(area, theme.background, 3);
  const auto x_of = [&](double time) {
    return area.x + float(std::clamp((time - first) / span, -0.01, 1.01)) * area.w;
  };
  const float margin = std::min(area.h / 10, 3.0F);
  const bool is_host = !row;
  float drawn_to = area.x - 2;
  for (size_t i = 0; i < track.calls.size(); ++i) {
    const HostEvent& event = track.record->events[i];
    if (is_host ? event.origin != HostEvent::Origin::host
                : event.stream == HostEvent::kNone || track.row_of.at(event.stream) != row)
      continue;
    const bool has_a_call = track.calls[i] != HostEvent::kNone;
    const bool is_selected = has_a_call && size_t(track.calls[i]) == view_.choices.host_event;
    const float left = std::max(x_of(is_host ? event.host_start : event.device_start), area.x);
    const float right = std::min(x_of(is_host ? event.host_end : event.device_end), area.right());
    if (right < left || (right < drawn_to + 1 && left > drawn_to - 3 && !is_selected)) continue;
    const Rect bar{left, area.y + margin, std::max(right - left - 1, 2.0F), area.h - 2 * margin};
    drawn_to = bar.right();
    const bool is_launch = event.kind == HostEvent::Kind::launch;
    const Colour colour = colour_of(theme, event);
    Canvas::fill(bar, is_host ? mix(theme.panel, colour, 0.6F) : colour, 2);
    const Text label =
        is_launch || (!is_host && event.kind != HostEvent::Kind::library) ? event.label : as_is(event.call);
    if (view_.canvas.width_of(label, Face::small_mono) < bar.w - 6 && bar.h > em(0.7F))
      view_.canvas.text(bar, label, {Face::small_mono, is_host ? 0 : theme.panel, Align::centre});
    if (is_selected) view_.canvas.mark_selected(bar.inset(-2));
    if (is_launch && !is_host)
      view_.canvas.name(fmt::format("{}launch {}", &track == tracks_.data() ? "" : "measured ", event.launch), bar);
    if (Canvas::hovered(bar.inset(-1)))
      view_.canvas.tooltip(joined("text.lines"_id, std::array{call_of(event), describe(event)}));
    if (has_a_call && Canvas::clicked(bar.inset(-1))) select_call(view_, track.calls[i]);
  }
}

// `firsts` has each track's time at the left edge.
void HostTimeline::draw_tracks(Rect area, const std::vector<double>& firsts, double span) const {
  Rect ticks = area.cut_top(em(1.2F));
  ticks.cut_left(width_of_labels());
  for (int part = 0; part < 5; ++part) {
    const Rect place = ticks.column(float(part), 5);
    Canvas::line({place.x, place.y + 2}, {place.x, place.bottom()}, view_.theme.neutral);
    view_.canvas.text(place.inset(4, 0), as_is(in_time(std::max(firsts[0] - tracks_[0].zero + span * part / 5, 0.0))),
                      {Face::small, view_.theme.dim});
  }
  const float row_height = (area.h - gap() * float(tracks_.size() - 1)) / float(rows());
  for (size_t side = 0; side < tracks_.size(); ++side) {
    const Track& track = tracks_[side];
    const size_t count = track.streams.size() + 1;
    Rect band = area.cut_top(row_height * float(count), gap());
    Rect labels = band.cut_left(width_of_labels());
    if (tracks_.size() > 1) {
      view_.canvas.text(labels.cut_left(em(5)), side == 0 ? "views.simulated"_id : "views.measured"_id, {Face::bold});
      Canvas::line({labels.x, labels.y + 2}, {labels.x, labels.bottom() - 2}, view_.theme.neutral);
      labels.cut_left(gap());
    }
    for (size_t i = 0; i < count; ++i) {
      const Rect row = band.row(float(i), float(count), std::min(row_height / 10, 4.0F));
      view_.canvas.text({labels.x, row.y, labels.w, row.h}, i == 0 ? "host_view.host"_id : track.label_of(i - 1),
                        {row.h < em(1.2F) ? Face::small : Face::body});
      draw_row(track, row, i == 0 ? std::nullopt : std::optional(i - 1), firsts[side], span);
    }
  }
}

void HostTimeline::draw(const Rect& area) const {
  Rect bars = area;
  bars.cut_left(width_of_labels());
  zoom_and_drag(bars, view_.choices.host_window);
  const auto [start, share] = view_.choices.host_window;
  std::vector<double> firsts;
  firsts.reserve(tracks_.size());
  for (const Track& track : tracks_) firsts.push_back(track.zero + whole_ * start);
  draw_tracks(area, firsts, whole_ * share);
}

double HostTimeline::length_of_selection() const {
  const auto length_of = [](const HostEvent& it) { return std::max(it.host_end, it.device_end) - it.host_start; };
  const size_t index = view_.choices.host_event;
  const HostEvent* twin = view_.program.measured ? view_.program.measured->twin_of(index) : nullptr;
  return std::max({length_of(view_.events[index]), twin == nullptr ? 0 : length_of(*twin), 1.0});
}

bool HostTimeline::needs_a_close_up() const {
  const size_t index = view_.choices.host_event;
  if (index >= view_.events.size() || (view_.program.measured && view_.program.measured->twin_of(index) == nullptr))
    return false;
  return length_of_selection() <= whole_ * view_.choices.host_window.second / 20;
}

void HostTimeline::draw_close_up(const Rect& area) const {
  const size_t index = view_.choices.host_event;
  const double length = length_of_selection();
  const double start = view_.events[index].host_start;
  const double lead = std::min(length / 2, start);
  std::vector<double> firsts{start - lead};
  if (view_.program.measured) firsts.push_back(view_.program.measured->twin_of(index)->host_start - lead);
  draw_tracks(area, firsts, 2 * length);
}

}  // namespace warploom::ui
