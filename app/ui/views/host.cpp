// A whole program: its calls on the host, and what they set going in each stream of each device.
#include <algorithm>
#include <cmath>
#include <set>

#include "app/program/program_trace.h"
#include "app/ui/views/view.h"

namespace warploom::ui {
namespace {

using runtime::HostEvent;
using Kind = HostEvent::Kind;

using Origin = HostEvent::Origin;

constexpr size_t kMostRows = 8;

// The timeline has a row for each stream, device by device. If there are too many, the last row takes the rest.
struct StreamRows {
  explicit StreamRows(const runtime::Record& record) : devices(record.stream_devices) {
    std::set<std::pair<int, int>> used{{0, 0}};
    for (const HostEvent& it : record.events) {
      if (it.stream != HostEvent::kNone) used.emplace(devices.empty() ? 0 : devices[it.stream], it.stream);
    }
    for (const auto& [device, stream] : used) {
      row_of[stream] = std::min(streams.size(), kMostRows - 1);
      if (streams.size() < kMostRows) streams.push_back(stream);
    }
  }

  Message label_of(size_t row) const {
    const int stream = streams[row];
    const int device = devices.empty() ? 0 : devices[stream];
    const MessageId id = row + 1 == kMostRows && row_of.size() > kMostRows ? "host_view.streams"_id
                         : devices.empty()  ? (streams.size() == 1 ? "host_view.device"_id : "host_view.stream"_id)
                         : stream == device ? "host_view.gpu"_id
                                            : "host_view.gpu_stream"_id;
    return {id, {{"stream", stream}, {"device", device}}};
  }

  const std::vector<int>& devices;
  std::vector<int> streams;  // the first of each row
  std::map<int, size_t> row_of;
};

struct HostView : Frame {
  const app::ProgramTrace& program;
  const std::vector<HostEvent>& events;
  StreamRows rows{program.record};
};

Colour colour_of(const Theme& theme, const HostEvent& event) {
  switch (event.kind) {
    case Kind::launch: return theme.blue;
    case Kind::library: return theme.violet;
    case Kind::copy: return event.direction == HostEvent::Direction::to_host ? theme.green : theme.orange;
    case Kind::fill: return theme.orange;
    case Kind::wait: return theme.pink;
    case Kind::failure: return theme.red;
    default: return theme.neutral;
  }
}

std::string in_time(double microseconds) {
  return microseconds < 1000 ? fmt::format("{:.{}f} µs", microseconds, microseconds < 10 ? 1 : 0)
                             : fmt::format("{:.4g} ms", microseconds / 1000);
}

Message call_of(const HostEvent& event) {
  if (event.kind == Kind::launch)
    return {
        "host_view.launch"_id,
        {{"kernel", event.label}, {"grid", event.shape.grid.to_string()}, {"block", event.shape.block.to_string()}}};
  if (event.kind == Kind::wait) return Message::as_is(event.call);
  return {event.bytes > 0 ? "host_view.sized_call"_id : "host_view.call"_id,
          {{"call", event.call}, {"what", event.label}, {"size", in_bytes(double(event.bytes))}}};
}

// A graph's nodes and a kernel's children stand under what launched them.
float indent_of(const HostEvent& event) { return event.origin == Origin::host ? 0 : em(1.2F); }

Message describe(const HostEvent& event) {
  const auto lasts = [](MessageId id, double microseconds) { return Message(id, {{"time", in_time(microseconds)}}); };
  Message host = event.origin == Origin::graph    ? "host_view.of_a_graph"_id
                 : event.origin == Origin::kernel ? Message("host_view.of_a_kernel"_id, {{"launch", event.parent}})
                                                  : lasts("host_view.host_time"_id, event.host_end - event.host_start);
  if (event.stream == HostEvent::kNone) return host;
  return sentences({host,
                    lasts(event.is_estimated ? "host_view.estimated_time"_id : "host_view.device_time"_id,
                          event.device_end - event.device_start),
                    event.device_end > event.host_end && event.origin == Origin::host
                        ? lasts("host_view.ends_later"_id, event.device_end - event.host_end)
                        : Message()});
}

ViewKind first_view_of(const HostView& view, const HostEvent& launch) {
  return view.program.record.kernels[launch.kernel].is_of_tiles ? ViewKind::tile : ViewKind::overview;
}

void select(const HostView& view, size_t index) {
  view.choices.host_event = index;
  const HostEvent& event = view.events[index];
  const runtime::KeptLaunch* kept = event.kind == Kind::launch ? view.program.kept(event.launch) : nullptr;
  if (kept == nullptr || !kept->problem.empty()) return;
  view.session.show_launch(event.launch);
  view.choices.view = first_view_of(view, event);
}

// Events that fall on a pixel that is already drawn are skipped, so thousands of launches cost little.
void draw_row(const HostView& view, const Rect& area, std::optional<size_t> row, double first, double span) {
  Canvas::fill(area, view.theme.background, 3);
  float drawn_to = area.x - 2;
  for (size_t i = 0; i < view.events.size(); ++i) {
    const HostEvent& event = view.events[i];
    const bool is_host = !row;
    if (is_host ? event.origin != Origin::host
                : event.stream == HostEvent::kNone || view.rows.row_of.at(event.stream) != row)
      continue;
    const auto x_of = [&](double time) {
      return area.x + float(std::clamp((time - first) / span, -0.01, 1.01)) * area.w;
    };
    const float left = std::max(x_of(is_host ? event.host_start : event.device_start), area.x);
    const float right = std::min(x_of(is_host ? event.host_end : event.device_end), area.right());
    if (right < left || (right < drawn_to + 1 && left > drawn_to - 3 && i != view.choices.host_event)) continue;
    const Rect bar{left, area.y + 3, std::max(right - left - 1, 2.0F), area.h - 6};
    drawn_to = bar.right();
    const Colour colour = colour_of(view.theme, event);
    Canvas::fill(bar, is_host ? mix(view.theme.panel, colour, 0.6F) : colour, 2);
    const Text label =
        event.kind == Kind::launch || (!is_host && event.kind != Kind::library) ? event.label : as_is(event.call);
    if (view.canvas.width_of(label, Face::small_mono) < bar.w - 6)
      view.canvas.text(bar, label, {Face::small_mono, is_host ? 0 : view.theme.panel, Align::centre});
    if (i == view.choices.host_event) view.canvas.mark_selected(bar.inset(-2));
    if (event.kind == Kind::launch && !is_host) view.canvas.name(fmt::format("launch {}", event.launch), bar);
    if (Canvas::hovered(bar.inset(-1)))
      view.canvas.tooltip(joined("text.lines"_id, std::array{call_of(event), describe(event)}));
    if (Canvas::clicked(bar.inset(-1))) select(view, i);
  }
}

using Stretch = std::pair<double, double>;  // a start and a length, as shares of the whole program

double whole_of(const HostView& view) { return std::max(view.program.record.totals.microseconds, 1.0); }

void zoom_and_drag(const Rect& area, Stretch& stretch) {
  if (!Canvas::hovered(area)) return;
  const ImGuiIO& io = ImGui::GetIO();
  auto& [start, share] = stretch;
  const double before = std::exchange(share, std::clamp(share * std::exp2(-io.MouseWheel / 2), 1e-6, 1.0));
  start += (before - share) * (io.MousePos.x - area.x) / area.w -
           (ImGui::IsMouseDragging(ImGuiMouseButton_Left) ? share * io.MouseDelta.x / area.w : 0);
  start = std::clamp(start, 0.0, 1 - share);
}

// The surroundings of the selected call, if it is too short to make out.
std::optional<Stretch> close_up(const HostView& view) {
  if (view.choices.host_event >= view.events.size()) return std::nullopt;
  const HostEvent& event = view.events[view.choices.host_event];
  const double length = std::max(std::max(event.host_end, event.device_end) - event.host_start, 1.0) / whole_of(view);
  if (length > view.choices.host_window.second / 20) return std::nullopt;
  return Stretch{std::max(event.host_start / whole_of(view) - length / 2, 0.0), 2 * length};
}

void draw_timeline(const HostView& view, Rect area, Stretch& stretch) {
  const Rect labels = area.cut_left(em(view.rows.devices.empty() ? 5.5F : 8));
  const Rect ticks = area.cut_top(em(1.2F));
  zoom_and_drag(area, stretch);
  const auto [start, share] = stretch;
  const double whole = whole_of(view);
  for (int part = 0; part < 5; ++part) {
    const Rect place = ticks.column(float(part), 5);
    Canvas::line({place.x, place.y + 2}, {place.x, place.bottom()}, view.theme.neutral);
    view.canvas.text(place.inset(4, 0), as_is(in_time(whole * (start + share * part / 5))),
                     {Face::small, view.theme.dim});
  }
  const size_t rows = view.rows.streams.size() + 1;
  for (size_t i = 0; i < rows; ++i) {
    const Rect row = area.row(float(i), float(rows), 4);
    view.canvas.text({labels.x, row.y, labels.w, row.h}, i == 0 ? "host_view.host"_id : view.rows.label_of(i - 1));
    draw_row(view, row, i == 0 ? std::nullopt : std::optional(i - 1), whole * start, whole * share);
  }
}

void draw_calls(const HostView& view, Rect area) {
  const std::optional<size_t> chosen =
      view.choices.host_event < view.events.size() ? std::optional(view.choices.host_event) : std::nullopt;
  if (chosen && view.events[*chosen].kind == Kind::launch) {
    const HostEvent& event = view.events[*chosen];
    const runtime::KeptLaunch* kept = view.program.kept(event.launch);
    const runtime::KeptLaunch* nearest = view.program.nearest_kept(event);
    Rect buttons = kept == nullptr ? area.cut_bottom(em(1.8F), gap()) : Rect();
    if (kept == nullptr && nearest != nullptr &&
        view.canvas.button_at(Align::left, buttons, {"host_view.open_launch"_id, {{"launch", nearest->launch}}})) {
      view.session.show_launch(nearest->launch);
      view.choices.view = first_view_of(view, event);
    }
    if (kept == nullptr && view.session.can_run_program() &&
        view.canvas.button_at(Align::left, buttons, "host_view.keep"_id))
      view.session.run_program(event.launch);
    view.canvas.caption(area, kept == nullptr ? "host_view.not_kept"_id : kept->problem,
                        {Face::small, view.theme.orange});
  }
  if (chosen) view.canvas.caption(area, describe(view.events[*chosen]), {Face::small});
  Canvas::list("calls", area, view.events.size(), em(1.3F), chosen, [&](size_t index, Rect row) {
    const HostEvent& event = view.events[index];
    if (index == chosen) Canvas::fill(row, view.theme.highlight, 3);
    if (Canvas::clicked(row)) select(view, index);
    Canvas::fill(row.cut_left(em(0.3F), em(0.4F)).inset(0, 3), colour_of(view.theme, event));
    view.canvas.text(row.cut_left(em(3.6F)), event.line > 0 ? Text("text.line"_id, {{"line", event.line}}) : Text(),
                     {Face::small, view.theme.dim});
    const double time =
        event.stream != HostEvent::kNone ? event.device_end - event.device_start : event.host_end - event.host_start;
    view.canvas.text(row.cut_right(em(4.6F)).inset(4, 0), as_is((event.is_estimated ? "~" : "") + in_time(time)),
                     {Face::small, view.theme.dim, Align::right});
    row.cut_left(indent_of(event));
    view.canvas.text(row, call_of(event), {Face::small_mono});
  });
}

Message summary_of(const runtime::Record& record) {
  const runtime::ProgramTotals& totals = record.totals;
  const Message times("host_view.totals"_id,
                      {{"kernels", in_time(totals.kernel_microseconds)},
                       {"copies", in_time(totals.to_device_microseconds + totals.to_host_microseconds +
                                          totals.between_devices_microseconds)}});
  const Message libraries("host_view.library_total"_id, {{"time", in_time(totals.library_microseconds)}});
  const Message own(totals.host_microseconds > 0 ? "host_view.own_time"_id : "host_view.no_own_time"_id,
                    {{"time", in_time(totals.host_microseconds)}});
  const Message rest("host_view.left_out"_id, {{"calls", record.events_left_out}});
  return sentences(
      {times, totals.library_calls > 0 ? libraries : Message(), own, record.events_left_out > 0 ? rest : Message()});
}

}  // namespace

void host_view(const Frame& frame, Rect area) {
  const HostView view{frame, *frame.session.program(), frame.session.program()->record.events};
  const runtime::Record& record = view.program.record;
  const Theme& theme = view.theme;
  const int line = view.session.explorer() != nullptr ? view.session.explorer()->selection().line : 0;
  if (const auto call = std::ranges::find(view.events, line, &HostEvent::line);
      std::exchange(view.choices.host_line, line) != line && line > 0 && call != view.events.end())
    view.choices.host_event = call - view.events.begin();
  Rect beside;
  const float height = std::min(em(7.5F + 3.2F * float(view.rows.streams.size() + 1)), area.h * 0.6F);
  Rect inside =
      view.card(area.cut_top(height, gap()), {"host_view.title"_id, {{"gpu", view.program.gpu.name}}}, {}, &beside);
  const bool is_stale = view.session.document().is_program_stale;
  view.canvas.text(beside, is_stale ? "host_view.stale"_id : "host_view.how"_id,
                   {Face::small, is_stale ? theme.red : theme.dim, Align::right});
  view.canvas.caption(inside, summary_of(record));
  view.canvas.legend(inside, {{theme.orange, "host_view.copy_in"_id},
                              {theme.blue, "host_view.kernel"_id},
                              {theme.violet, "host_view.library"_id},
                              {theme.green, "host_view.copy_out"_id},
                              {theme.pink, "host_view.waits"_id},
                              {theme.neutral, "host_view.other"_id},
                              {theme.red, "host_view.failed"_id}});
  draw_timeline(view, inside, view.choices.host_window);
  if (std::optional<Stretch> near = close_up(view); near && area.h > height + em(6))
    draw_timeline(view, view.card(area.cut_top(height - em(3), gap()), "host_view.close_up"_id), *near);
  draw_calls(view, view.card(area.column(0, 2, gap()), "host_view.calls"_id));

  Rect right = area.column(1, 2, gap());
  if (const std::vector<Finding> findings = view.program.findings(); !findings.empty()) {
    draw_findings(view, view.card(right.cut_bottom(right.h / 2, gap()), "host_view.findings"_id), findings,
                  [&](const Finding& finding) {
                    const auto call = std::ranges::find(view.events, finding.line, &HostEvent::line);
                    if (call != view.events.end()) view.choices.host_event = call - view.events.begin();
                  });
  }
  inside = view.card(right, "host_view.printed"_id, {}, &beside);
  view.canvas.text(beside, {"host_view.exit_status"_id, {{"status", record.exit_status}}},
                   {Face::small, record.exit_status == 0 ? theme.dim : theme.red, Align::right});
  view.canvas.caption(inside, record.stopped, {Face::small, theme.red});
  draw_printed(view.canvas, inside, record.output + record.errors);
}

}  // namespace warploom::ui
