// The whole GPU at one cycle: which blocks are on which SM, and what one SM's warps are doing.
#include <cmath>

#include "app/ui/views/stages.h"
#include "sim/device/occupancy.h"

namespace warploom::ui {
namespace {

struct Moment {
  std::map<int, std::vector<uint64_t>> resident;  // by SM
  uint64_t waiting = 0;
  uint64_t done = 0;
  int sms = 0;
};

Moment moment_at(const Trace& trace, double cycle) {
  Moment moment;
  const size_t warps = trace.shape.warps_per_block();
  for (uint64_t block = 0; block * warps < trace.warp_runs.size(); ++block) {
    const auto runs = std::span(trace.warp_runs).subspan(block * warps, warps);
    moment.sms = std::max(moment.sms, runs[0].sm + 1);
    if (cycle < std::ranges::min(runs, {}, &WarpRun::start).start) {
      ++moment.waiting;
    } else if (cycle >= std::ranges::max(runs, {}, &WarpRun::end).end) {
      ++moment.done;
    } else {
      moment.resident[runs[0].sm].push_back(block);
    }
  }
  return moment;
}

// Of the other blocks of its cluster.
std::set<int> sms_of_peers(const Trace& trace, uint64_t block) {
  std::set<int> sms;
  for (int rank = 0; rank < trace.shape.cluster_size(); ++rank) {
    const uint64_t peer = trace.shape.peer_of(block, rank);
    if (const WarpRun* run = trace.run_of(peer, 0); run != nullptr && peer != block) sms.insert(run->sm);
  }
  return sms;
}

void draw_sms(const View& view, Rect area, const Side& side, Moment& moment, int own_sm) {
  const Trace& trace = side.trace;
  const uint64_t known = moment.waiting + moment.done;
  const uint64_t timed = trace.warp_runs.size() / trace.shape.warps_per_block();
  view.canvas.caption(area, {timed < trace.shape.grid.volume() ? "chip_view.moment_of_some"_id : "chip_view.moment"_id,
                             {{"cycle", uint64_t(view.selection().cycle)},
                              {"waiting", moment.waiting},
                              {"running", timed - known},
                              {"done", moment.done}}});
  const std::set<int> cluster_sms = sms_of_peers(trace, view.selection().block);
  std::vector<Canvas::Key> keys{{view.theme.blue, "chip_view.block"_id}, {view.theme.empty, "chip_view.room"_id}};
  if (!cluster_sms.empty()) keys.emplace_back(view.theme.orange, "cluster_view.sms"_id);
  view.canvas.legend(area, keys);
  const int sms = std::max(moment.sms, view.explorer.run().gpu.sms);
  const int columns =
      std::clamp(int(std::ceil(std::sqrt(float(sms) * area.w / std::max(area.h, 1.0F) / 1.2F))), 1, sms);
  const int room = std::max(trace.occupancy ? trace.occupancy->blocks_per_sm : 1, 1);
  const int across = room > 4 ? (room > 16 ? 8 : 4) : room;
  for (int sm = 0; sm < sms; ++sm) {
    const int row = sm / columns;
    const Rect box =
        area.row(float(row), float(divide_up(sms, columns)), 4).column(float(sm % columns), float(columns), 4);
    const std::vector<uint64_t>& blocks = moment.resident[sm];
    Canvas::fill(box, view.theme.background, 3);
    Rect inside = box.inset(3);
    if (box.h > em(2))
      view.canvas.text(inside.cut_top(em(0.85F), 1), as_is(std::to_string(sm)), {Face::small, view.theme.dim});
    const auto cell = view.canvas.cells(inside, across, divide_up(room, across), [&](int64_t x, int64_t y) -> Colour {
      const auto seat = size_t(y * across + x);
      return seat < blocks.size()  ? view.colour_of_block(side, blocks[seat])
             : seat < size_t(room) ? view.theme.empty
                                   : 0;
    });
    if (cluster_sms.contains(sm)) Canvas::outline(box, view.theme.orange, em(0.1F));
    if (sm == own_sm) view.canvas.mark_selected(box);
    if (!Canvas::hovered(box)) continue;
    const size_t seat =
        cell && size_t(cell->row * across + cell->column) < blocks.size() ? cell->row * across + cell->column : 0;
    view.canvas.tooltip(blocks.empty()
                            ? Text("chip_view.idle"_id, {{"sm", sm}})
                            : Text("chip_view.seat"_id, {{"sm", sm}, {"block", block_name(side, blocks[seat])}}));
    if (blocks.empty() || !Canvas::clicked(box)) continue;
    const double cycle = view.selection().cycle;
    view.explorer.select_warp(blocks[seat], 0);
    view.explorer.select_cycle(cycle);
  }
}

void draw_share(const View& view, Rect area, MessageId name, uint64_t used, uint64_t all) {
  Rect words = area.cut_top(em(1.2F));
  view.canvas.text(words.cut_left(em(7)), name, {Face::small});
  view.canvas.text(words, {"chip_view.share"_id, {{"used", used}, {"all", all}}},
                   {Face::small, view.theme.dim, Align::right});
  Canvas::fill(area, view.theme.empty, 3);
  if (used > 0) Canvas::fill(area.cut_left(area.w * float(used) / float(all)), view.theme.blue, 3);
}

void draw_inside(const View& view, Rect area, const Side& side, const std::vector<uint64_t>& blocks) {
  const Profile& gpu = view.explorer.run().gpu;
  const Trace& trace = side.trace;
  const double cycle = view.selection().cycle;
  std::map<int, Canvas::Key> slots;
  for (const uint64_t block : blocks) {
    for (int warp = 0; warp < trace.shape.warps_per_block(); ++warp) {
      const WarpRun& run = *trace.run_of(block, warp);
      const WarpDetail* detail = trace.detail_of(block, warp);
      const std::span<const Span> spans = detail != nullptr ? std::span(detail->spans) : std::span<const Span>();
      const auto span = std::ranges::upper_bound(spans, cycle, {}, &Span::end);
      if (cycle < run.start || cycle >= run.end) continue;
      slots[run.slot] = {span != spans.end() ? colour_of(view.theme, *span) : view.theme.neutral,
                         {"chip_view.slot"_id,
                          {{"block", trace.shape.grid.name_of(block)},
                           {"warp", warp},
                           {"state", span != spans.end() ? words_for(*span) : "chip_view.resident"_id}}}};
    }
  }
  const int shared =
      allotted_shared_bytes(gpu, side.code->machine.static_shared_bytes + int(trace.shape.dynamic_shared_bytes));
  draw_share(view, area.cut_bottom(em(1.8F), em(0.4F)), "chip_view.shared_bytes"_id, blocks.size() * shared,
             gpu.shared_bytes_per_sm);
  draw_share(view, area.cut_bottom(em(1.8F), em(0.6F)), "chip_view.registers"_id,
             blocks.size() * trace.shape.warps_per_block() * kWarpSize * round_up(side.code->machine.registers, 8),
             gpu.registers_per_sm);
  std::vector<Canvas::Key> keys = is_measured(side) ? std::vector<Canvas::Key>() : stall_keys(view, blocks);
  keys.insert(keys.end(), {{view.theme.neutral, "chip_view.resident"_id}, {view.theme.empty, "chip_view.free"_id}});
  view.canvas.legend(area, keys);
  view.canvas.caption(area, {"chip_view.schedulers"_id, {{"cores", gpu.fp32_lanes / kSchedulers}}},
                      {Face::small, view.theme.dim});
  const Rect names = area.cut_top(em(1.2F));
  for (int i = 0; i < kSchedulers; ++i)
    view.canvas.text(names.column(float(i), kSchedulers), {"chip_view.scheduler"_id, {{"number", i}}},
                     {Face::small, view.theme.dim});
  const auto cell =
      view.canvas.cells(area, kSchedulers, divide_up(gpu.warps_per_sm, kSchedulers), [&](int64_t x, int64_t y) {
        const auto slot = slots.find(int(y * kSchedulers + x));
        return slot != slots.end() ? slot->second.first : view.theme.empty;
      });
  if (cell) view.canvas.tooltip(slots[int(cell->row * kSchedulers + cell->column)].second);
}

}  // namespace

void chip_view(const View& view, Rect area) {
  const Rect right = area.cut_right(std::max(area.w * 0.33F, em(22)), gap());
  const LaunchShape& shape = view.simulated().trace.shape;
  const Rect below = shape.cluster_size() > 1 ? area.cut_bottom(em(9), gap()) : Rect();
  Rect beside;
  const Rect inside = view.card(area, "chip_view.title"_id, {}, &beside);
  const Side& side = view.chosen_side(beside);
  if (shape.cluster_size() > 1)
    draw_cluster(
        view, view.card(below, {"cluster_view.title"_id, {{"block", block_name(side, view.selection().block)}}}), side);
  if (side.trace.warp_runs.empty()) return view.message(inside, "views.not_timed"_id);
  Moment moment = moment_at(side.trace, view.selection().cycle);
  const WarpRun* own = side.trace.run_of(view.selection().block, 0);
  const int sm = own != nullptr ? own->sm : 0;
  draw_inside(view, view.card(right, {"chip_view.inside"_id, {{"sm", sm}}}), side, moment.resident[sm]);
  draw_sms(view, inside, side, moment, sm);
}

}  // namespace warploom::ui
