// The whole GPU at one cycle: which blocks are on which SM, and what one SM's warps are doing.
#include <cmath>

#include "app/ui/kit/cell_map.h"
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
  const Profile& gpu = view.explorer.run().gpu;
  view.canvas.caption(area,
                      {"chip_view.all_cores"_id,
                       {{"sms", gpu.sms}, {"each", int(gpu.fp32_lanes)}, {"cores", gpu.sms * int(gpu.fp32_lanes)}}},
                      {Face::small, view.theme.dim});
  const std::set<int> cluster_sms = sms_of_peers(trace, view.selection().block);
  std::vector<Canvas::Key> keys{{view.colour_of_block(side, view.selection().block), "chip_view.block"_id},
                                {view.theme.empty, "chip_view.room"_id}};
  // A block that was not timed may be in any place that looks free.
  const bool is_partial = timed < trace.shape.grid.volume();
  if (is_partial) keys.back() = {view.theme.untraced(), "chip_view.unknown_room"_id};
  const Colour vacant = keys.back().first;
  if (!cluster_sms.empty()) keys.emplace_back(view.theme.text, "cluster_view.sms"_id);
  view.canvas.legend(area, keys);
  const int sms = std::max(moment.sms, gpu.sms);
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
      return seat < blocks.size() ? view.colour_of_block(side, blocks[seat]) : seat < size_t(room) ? vacant : 0;
    });
    if (cluster_sms.contains(sm)) Canvas::outline(box, view.theme.text, em(0.1F));
    if (sm == own_sm) view.canvas.mark_selected(box);
    if (!Canvas::hovered(box)) continue;
    const size_t seat =
        cell && size_t(cell->row * across + cell->column) < blocks.size() ? cell->row * across + cell->column : 0;
    view.canvas.tooltip(blocks.empty()
                            ? Text(is_partial ? "chip_view.none_timed"_id : "chip_view.idle"_id, {{"sm", sm}})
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
  if (used > 0) Canvas::fill(area.cut_left(area.w * float(used) / float(all)), view.theme.neutral, 3);
}

// One warp of the SM, at the selected cycle.
struct Slot {
  uint64_t block;
  int warp;
  const WarpDetail* detail;
  const Span* span;  // null where its waits are not known
};

std::map<int, Slot> slots_at(const Trace& trace, const std::vector<uint64_t>& blocks, double cycle) {
  std::map<int, Slot> slots;
  for (const uint64_t block : blocks) {
    for (int warp = 0; warp < trace.shape.warps_per_block(); ++warp) {
      const WarpRun& run = *trace.run_of(block, warp);
      const WarpDetail* detail = trace.detail_of(block, warp);
      const std::span<const Span> spans = detail != nullptr ? std::span(detail->spans) : std::span<const Span>();
      const auto span = std::ranges::upper_bound(spans, cycle, {}, &Span::end);
      if (cycle >= run.start && cycle < run.end)
        slots[run.slot] = {block, warp, detail, span != spans.end() ? &*span : nullptr};
    }
  }
  return slots;
}

bool needs_fp32_cores(const ptx::Instruction& it) {
  using enum ptx::Opcode;
  return std::ranges::count(std::array{add, sub, mul, mad, fma}, it.opcode) > 0 && !it.types.empty() &&
         it.types.front() == ptx::Type::f32;
}

// The lanes for which a scheduler's cores are given work in this cycle. Nothing if that is not known.
std::optional<LaneMask> lanes_on_cores(const Kernel& kernel, const std::map<int, Slot>& slots, int scheduler) {
  std::optional<LaneMask> lanes = 0;
  for (const auto& [number, slot] : slots) {
    if (number % kSchedulers != scheduler) continue;
    if (slot.span == nullptr) lanes.reset();
    if (slot.span == nullptr || slot.span->stall != Stall::issuing) continue;
    if (slot.span->instruction < 0 || !needs_fp32_cores(kernel.instruction(slot.span->instruction))) return 0;
    const std::vector<Event>& events = slot.detail->events;
    const auto event = std::find_if(std::ranges::lower_bound(events, slot.span->start, {}, &Event::cycle), events.end(),
                                    [&](const Event& it) { return it.instruction == slot.span->instruction; });
    return event != events.end() ? std::optional(event->executed) : std::nullopt;
  }
  return lanes;
}

// Where there are 16, each core takes two of a warp's lanes in turn.
void draw_cores(const View& view, const Rect& area, int cores, std::optional<LaneMask> lanes) {
  constexpr int kAcross = 8;
  view.canvas.cells(area, kAcross, divide_up(cores, kAcross), [&](int64_t x, int64_t y) -> Colour {
    const auto core = int(y * kAcross + x);
    if (core >= cores || !lanes) return core >= cores ? 0 : view.theme.untraced();
    for (const int lane : LanesOf(*lanes)) {
      if (lane % cores == core) return view.theme.blue;
    }
    return view.theme.empty;
  });
}

void draw_slots(const View& view, const Rect& area, const Trace& trace, const std::map<int, Slot>& slots,
                int scheduler) {
  const auto slot_in = [&](int64_t row) {
    const auto slot = slots.find(int(row) * kSchedulers + scheduler);
    return slot != slots.end() ? &slot->second : nullptr;
  };
  const CellWindow window{area, {0, 0}, 1, divide_up(view.explorer.run().gpu.warps_per_sm, kSchedulers)};
  const CellMap map(view.canvas, window, [&](int64_t, int64_t row) {
    const Slot* slot = slot_in(row);
    return slot == nullptr         ? view.theme.empty
           : slot->span != nullptr ? colour_of(view.theme, *slot->span)
                                   : view.theme.unexplained();
  });
  const auto name_of_slot = [](uint64_t block, int warp) { return fmt::format("b{} w{}", block, warp); };
  map.label(name_of_slot(trace.shape.grid.volume() - 1, trace.shape.warps_per_block() - 1), [&](const Cell& cell) {
    const Slot* slot = slot_in(cell.row);
    return slot != nullptr ? name_of_slot(slot->block, slot->warp) : "";
  });
  const std::optional<Cell> cell = window.hovered();
  if (const Slot* slot = cell ? slot_in(cell->row) : nullptr)
    view.canvas.tooltip({"chip_view.slot"_id,
                         {{"block", trace.shape.grid.name_of(slot->block)},
                          {"warp", slot->warp},
                          {"state", slot->span != nullptr ? words_for(*slot->span) : "chip_view.resident"_id}}});
}

void draw_inside(const View& view, Rect area, const Side& side, const std::vector<uint64_t>& blocks) {
  const Profile& gpu = view.explorer.run().gpu;
  const Trace& trace = side.trace;
  const std::map<int, Slot> slots = slots_at(trace, blocks, view.selection().cycle);
  const int shared =
      allotted_shared_bytes(gpu, side.code->machine.static_shared_bytes + int(trace.shape.dynamic_shared_bytes));
  const bool is_wide = area.w > em(30);
  const Rect shares = area.cut_bottom(em(is_wide ? 1.8F : 4), em(0.5F));
  const auto place_of = [&](float index) {
    return is_wide ? shares.column(index, 2, em()) : shares.row(index, 2, em(0.4F));
  };
  draw_share(view, place_of(0), "chip_view.registers"_id,
             blocks.size() * trace.shape.warps_per_block() * kWarpSize * round_up(side.code->machine.registers, 8),
             gpu.registers_per_sm);
  draw_share(view, place_of(1), "chip_view.shared_bytes"_id, blocks.size() * shared, gpu.shared_bytes_per_sm);
  std::vector<Canvas::Key> keys = is_measured(side) ? std::vector<Canvas::Key>() : stall_keys(view, blocks);
  if (std::ranges::any_of(slots, [](const auto& it) { return it.second.span == nullptr; }))
    keys.insert(keys.end(),
                {{view.theme.unexplained(), "chip_view.resident"_id}, {view.theme.untraced(), "views.untraced"_id}});
  keys.emplace_back(view.theme.empty, "chip_view.free"_id);
  view.canvas.legend(area, keys);
  const int cores = std::max(int(gpu.fp32_lanes) / kSchedulers, 1);
  view.canvas.caption(area, {"chip_view.schedulers"_id, {{"cores", cores}}}, {Face::small, view.theme.dim});
  for (int i = 0; i < kSchedulers; ++i) {
    Rect column = area.column(float(i), kSchedulers, em(0.3F));
    view.canvas.text(column.cut_top(em(1.2F)), {"chip_view.scheduler"_id, {{"number", i}}},
                     {Face::small, view.theme.dim});
    const Rect below = column.cut_bottom(std::min(column.w * float(cores) / 64, column.h / 4));
    view.canvas.text(column.cut_bottom(em(1.3F)), {"chip_view.cores"_id, {{"cores", cores}}},
                     {Face::small, view.theme.dim});
    view.canvas.name(fmt::format("cores of scheduler {}", i), below);
    draw_cores(view, below, cores, lanes_on_cores(*side.kernel(), slots, i));
    draw_slots(view, column, trace, slots, i);
  }
}

}  // namespace

void chip_view(const View& view, Rect area) {
  const Rect whole = area;
  const Rect right = area.cut_right(std::max(area.w * 0.33F, em(22)), gap());
  const bool has_clusters = view.simulated().trace.shape.cluster_size() > 1;
  const Rect below = has_clusters ? area.cut_bottom(em(9), gap()) : Rect();
  const Side& side = view.choices.side == 1 && view.measured() != nullptr ? *view.measured() : view.simulated();
  Moment moment = moment_at(side.trace, view.selection().cycle);
  const WarpRun* own = side.trace.run_of(view.selection().block, 0);
  const int sm = own != nullptr ? own->sm : 0;
  const std::vector<uint64_t> on_own_sm = moment.resident[sm];
  std::vector<Picture> pictures{{"sms", "chip_view.title"_id, area, [&](Rect inside, Rect beside) {
                                   view.chosen_side(beside);
                                   side.trace.warp_runs.empty() ? view.message(inside, "views.not_timed"_id)
                                                                : draw_sms(view, inside, side, moment, sm);
                                 }}};
  if (!side.trace.warp_runs.empty())
    pictures.push_back({"sm", {"chip_view.inside"_id, {{"sm", sm}}}, right, [&](Rect inside, Rect) {
                          draw_inside(view, inside, side, on_own_sm);
                        }});
  if (has_clusters)
    pictures.push_back({"cluster",
                        {"cluster_view.title"_id, {{"block", block_name(side, view.selection().block)}}},
                        below,
                        [&](Rect inside, Rect) { draw_cluster(view, inside, side); }});
  view.show(whole, pictures);
}

}  // namespace warploom::ui
