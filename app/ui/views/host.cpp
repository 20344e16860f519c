#include "app/ui/views/host.h"

#include <algorithm>

#include "app/ui/views/host_timeline.h"

namespace warploom::ui {
namespace {

using runtime::HostEvent;
using Kind = HostEvent::Kind;

using Origin = HostEvent::Origin;

// A graph's nodes and a kernel's children stand under what launched them.
float indent_of(const HostEvent& event) { return event.origin == Origin::host ? 0 : em(1.2F); }

ViewKind first_view_of(const HostView& view, const HostEvent& launch) {
  return view.program.record.kernels[launch.kernel].is_of_tiles ? ViewKind::tile : ViewKind::overview;
}

void draw_time(const HostView& view, Rect& row, const HostEvent* event) {
  const Rect place = row.cut_right(em(4.6F)).inset(4, 0);
  if (event == nullptr || (event->kind == Kind::launch && event->stream == HostEvent::kNone)) return;
  const double time =
      event->stream != HostEvent::kNone ? event->device_end - event->device_start : event->host_end - event->host_start;
  view.canvas.text(place, as_is((event->is_estimated ? "~" : "") + in_time(time)),
                   {Face::small, view.theme.dim, Align::right});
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
    if (!kIsInBrowser && kept == nullptr && view.session.can_run_program() &&
        view.canvas.button_at(Align::left, buttons, "host_view.keep"_id))
      view.session.run_program(event.launch);
    view.canvas.caption(area, kept == nullptr ? "host_view.not_kept"_id : kept->problem,
                        {Face::small, view.theme.orange});
  }
  if (chosen) view.canvas.caption(area, describe(view.events[*chosen]), {Face::small});
  if (view.program.measured) {
    Rect heading = area.cut_top(em(1.2F));
    heading.cut_right(ImGui::GetStyle().ScrollbarSize / 2);
    for (const MessageId side : {"views.measured"_id, "views.simulated"_id})
      view.canvas.text(heading.cut_right(em(4.6F)), side, {Face::small, view.theme.dim, Align::right});
  }
  Canvas::list("calls", area, view.events.size(), em(1.3F), chosen, [&](size_t index, Rect row) {
    const HostEvent& event = view.events[index];
    if (index == chosen) Canvas::fill(row, view.theme.highlight, 3);
    if (Canvas::clicked(row)) select_call(view, index);
    Canvas::fill(row.cut_left(em(0.3F), em(0.4F)).inset(0, 3), colour_of(view.theme, event));
    view.canvas.text(row.cut_left(em(3.6F)), event.line > 0 ? Text("text.line"_id, {{"line", event.line}}) : Text(),
                     {Face::small, view.theme.dim});
    if (view.program.measured) draw_time(view, row, view.program.measured->twin_of(index));
    draw_time(view, row, &event);
    row.cut_left(indent_of(event));
    view.canvas.text(row, call_of(event), {Face::small_mono});
  });
}

double copying_in(const runtime::ProgramTotals& totals) {
  return totals.to_device_microseconds + totals.to_host_microseconds + totals.between_devices_microseconds;
}

Message summary_of(const runtime::Record& simulated, const runtime::Record& measured) {
  return {"host_view.both_totals"_id,
          {{"kernels", in_time(simulated.totals.kernel_microseconds)},
           {"copies", in_time(copying_in(simulated.totals))},
           {"real_kernels", in_time(measured.totals.kernel_microseconds)},
           {"real_copies", in_time(copying_in(measured.totals))}}};
}

Message summary_of(const runtime::Record& record) {
  const runtime::ProgramTotals& totals = record.totals;
  const Message times("host_view.totals"_id,
                      {{"kernels", in_time(totals.kernel_microseconds)}, {"copies", in_time(copying_in(totals))}});
  const Message libraries("host_view.library_total"_id, {{"time", in_time(totals.library_microseconds)}});
  const Message own(totals.host_microseconds > 0 ? "host_view.own_time"_id : "host_view.no_own_time"_id,
                    {{"time", in_time(totals.host_microseconds)}});
  const Message rest("host_view.left_out"_id, {{"calls", record.events_left_out}});
  return sentences(
      {times, totals.library_calls > 0 ? libraries : Message(), own, record.events_left_out > 0 ? rest : Message()});
}

Picture output_of(const HostView& view, const char* name, const Text& title, const Rect& area,
                  const runtime::Record& record) {
  return {name, title, area, [&](Rect inside, Rect beside) {
            view.canvas.text(beside, {"host_view.exit_status"_id, {{"status", record.exit_status}}},
                             {Face::small, record.exit_status == 0 ? view.theme.dim : view.theme.red, Align::right});
            view.canvas.caption(inside, record.stopped, {Face::small, view.theme.red});
            draw_printed(view.canvas, inside, record.output + record.errors);
          }};
}

std::vector<Picture> outputs_of(const HostView& view, const Rect& area) {
  const runtime::Record& record = view.program.record;
  if (!view.program.measured) return {output_of(view, "printed", "host_view.printed"_id, area, record)};
  const runtime::Record& real = view.program.measured->record;
  const auto ending = [](const runtime::Record& it) { return std::tie(it.output, it.errors, it.exit_status); };
  if (ending(record) == ending(real)) return {output_of(view, "printed", "host_view.both_printed"_id, area, record)};
  return {output_of(view, "printed", "host_view.simulation_printed"_id, area.row(0, 2, gap()), record),
          output_of(view, "printed_on_gpu", "host_view.gpu_printed"_id, area.row(1, 2, gap()), real)};
}

}  // namespace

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

void select_call(const HostView& view, size_t index) {
  view.choices.host_event = index;
  const HostEvent& event = view.events[index];
  const runtime::KeptLaunch* kept = event.kind == Kind::launch ? view.program.kept(event.launch) : nullptr;
  if (kept == nullptr || !kept->problem.empty()) return;
  view.session.show_launch(event.launch);
  view.choices.view = first_view_of(view, event);
}

void host_view(const Frame& frame, Rect area) {
  const HostView view{frame, *frame.session.program(), frame.session.program()->record.events};
  const runtime::Record& record = view.program.record;
  const Theme& theme = view.theme;
  const int line = view.session.explorer() != nullptr ? view.session.explorer()->selection().line : 0;
  if (const auto call = std::ranges::find(view.events, line, &HostEvent::line);
      std::exchange(view.choices.host_line, line) != line && line > 0 && call != view.events.end())
    view.choices.host_event = call - view.events.begin();
  const Rect whole = area;
  const std::optional<app::MeasuredProgram>& measured = view.program.measured;
  const HostTimeline timeline(view);
  const float height = std::min(em(7.5F + 3.2F * float(timeline.rows())), area.h * (measured ? 0.66F : 0.6F));
  const Message title = measured ? Message("host_view.both_title"_id, {{"gpu", measured->device}})
                                 : Message("host_view.title"_id, {{"gpu", view.program.gpu.name}});
  const auto draw_timeline = [&](Rect inside, Rect beside) {
    const bool is_stale = view.session.document().is_program_stale;
    view.canvas.text(beside, is_stale ? "host_view.stale"_id : "host_view.how"_id,
                     {Face::small, is_stale ? theme.red : theme.dim, Align::right});
    view.canvas.caption(inside, measured ? summary_of(record, measured->record) : summary_of(record));
    view.canvas.legend(inside, {{theme.orange, "host_view.copy_in"_id},
                                {theme.blue, "host_view.kernel"_id},
                                {theme.violet, "host_view.library"_id},
                                {theme.green, "host_view.copy_out"_id},
                                {theme.pink, "host_view.waits"_id},
                                {theme.neutral, "host_view.other"_id},
                                {theme.red, "host_view.failed"_id}});
    timeline.draw(inside);
  };
  std::vector<Picture> pictures{{"timeline", title, area.cut_top(height, gap()), draw_timeline}};
  if (timeline.needs_a_close_up() && area.h > height + em(6)) {
    pictures.push_back({"close_up", "host_view.close_up"_id, area.cut_top(height - em(3), gap()),
                        [&](Rect inside, Rect) { timeline.draw_close_up(inside); }});
  }
  pictures.push_back(
      {"calls", "host_view.calls"_id, area.column(0, 2, gap()), [&](Rect inside, Rect) { draw_calls(view, inside); }});

  Rect right = area.column(1, 2, gap());
  const std::vector<Finding> findings = view.program.findings();
  const auto go_to_call = [&](const Finding& finding) {
    const auto call = std::ranges::find(view.events, finding.line, &HostEvent::line);
    if (call != view.events.end()) view.choices.host_event = call - view.events.begin();
  };
  if (!findings.empty()) {
    pictures.push_back({"findings", "host_view.findings"_id, right.cut_bottom(right.h / 2, gap()),
                        [&](Rect inside, Rect) { draw_findings(view, inside, findings, go_to_call); }});
  }
  std::ranges::move(outputs_of(view, right), std::back_inserter(pictures));
  view.show(whole, pictures);
}

}  // namespace warploom::ui
