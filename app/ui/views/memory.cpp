// One request of one warp: its lanes, and the sectors, banks or constants that serve them.
#include "app/run/sentences.h"
#include "app/ui/views/view.h"
#include "sim/analysis/traffic.h"
#include "sim/costs/banks.h"
#include "sim/ptx/roles.h"
#include "sim/trace/reporter.h"

namespace warploom::ui {
namespace {

using costs::kLineBytes;
using costs::kSectorBytes;

struct Request {
  const Region& region;
  analysis::RegionAccess access;
  int bytes;
  bool is_load;

  bool is_outside(int64_t offset) const { return offset < 0 || uint64_t(offset) >= region.bytes; }
  bool strays(int lane) const { return is_outside(access.offsets[lane]); }
};

ImVec2 top_of(const Rect& area) { return {area.centre().x - 1, area.y}; }

// Returns where the wire from each lane starts.
Lanes<ImVec2> draw_lanes(const View& view, const Rect& area, const Request& request,
                         const std::function<Colour(int)>& colour_of) {
  const auto cell = view.canvas.cells(area, kWarpSize, 1, [&](int64_t lane, int64_t) {
    return !has_lane(request.access.lanes, int(lane)) ? view.theme.empty
           : request.strays(int(lane))                ? view.theme.red
                                                      : colour_of(int(lane));
  });
  if (cell && has_lane(request.access.lanes, int(cell->column))) {
    const int64_t offset = request.access.offsets[cell->column];
    view.canvas.tooltip({request.is_load ? "memory_view.lane_reads"_id : "memory_view.lane_writes"_id,
                         {{"lane", cell->column}, {"element", request.region.element_at(offset)}, {"byte", offset}}});
  }
  Lanes<ImVec2> starts;
  for (int lane = 0; lane < kWarpSize; ++lane)
    starts[lane] = {top_of(area.column(float(lane), kWarpSize)).x, area.bottom() - 1};
  return starts;
}

// Its four sectors, with a cell for each of `is_used`.
void draw_cache_line(const View& view, const Rect& area, const Request& request, const costs::LineUse& line,
                     const std::vector<bool>& is_used, bool is_small) {
  const Theme& theme = view.theme;
  const auto cells = int64_t(is_used.size()) / 4;
  const float margin = is_small ? 0 : 3;
  for (int sector = 0; sector < 4; ++sector) {
    const bool moves = (line.sectors >> sector & 1) != 0;
    const int64_t start = line.line * kLineBytes + sector * kSectorBytes;
    const Rect place = area.column(float(sector), 4, is_small ? 1 : 3);
    Canvas::fill(place, theme.panel);
    view.canvas.cells({place.x + margin, place.y + margin, place.w - 1.5F * margin, place.h - 1.5F * margin}, cells, 1,
                      [&](int64_t x, int64_t) {
                        if (!is_used[sector * cells + x]) return moves ? theme.faded(theme.orange) : theme.empty;
                        return request.is_outside(start + x * kSectorBytes / cells) ? theme.red : theme.orange;
                      });
    if (!is_small) Canvas::outline(place, moves ? theme.orange : theme.empty);
    if (Canvas::hovered(place))
      view.canvas.tooltip({moves ? "memory_view.sector"_id : "memory_view.still_sector"_id,
                           {{"element", request.region.element_at(start)}}});
  }
}

// Cache lines stand side by side while they fit, and then in rows.
void draw_sectors(const View& view, Rect area, const Request& request) {
  const Theme& theme = view.theme;
  const analysis::RegionAccess& access = request.access;
  const costs::Lines touched = costs::lines_touched(access.offsets, access.lanes);
  std::vector<costs::LineUse> lines(touched.all().begin(), touched.all().end());
  std::ranges::sort(lines, {}, &costs::LineUse::line);
  const int used = costs::distinct_addresses(access.offsets, access.lanes) * request.bytes;
  view.canvas.caption(area,
                      {"memory_view.bytes_used"_id,
                       {{"used", used}, {"moved", touched.sectors() * kSectorBytes}, {"lines", lines.size()}}},
                      {Face::small, theme.dim});
  const int ideal = divide_up(used, kSectorBytes);
  const Message moved(request.is_load ? "memory_view.fetched"_id : "memory_view.written"_id,
                      {{"sectors", touched.sectors()}});
  view.canvas.caption(area,
                      {touched.sectors() > ideal ? "memory_view.too_many"_id : "memory_view.fewest"_id,
                       {{"moved", moved}, {"ideal", ideal}}},
                      {Face::bold});
  std::vector<Canvas::Key> keys{{theme.orange, "memory_view.used"_id},
                                {theme.faded(theme.orange), "memory_view.wasted"_id},
                                {theme.empty, "memory_view.not_moved"_id}};
  for (const int lane : LanesOf(access.lanes)) {
    if (request.strays(lane) && keys.size() == 3) keys.emplace_back(theme.red, "memory_view.strays"_id);
  }
  if (area.h > em(8)) view.canvas.legend(area, keys);

  const Lanes<ImVec2> starts = draw_lanes(view, area.cut_top(std::min(em(1.4F), area.h / 6), em(0.3F)), request,
                                          [&](int) { return theme.orange; });
  const int across = int(std::min<size_t>(lines.size(), lines.size() > 8 ? 8 : 4));
  const int down = divide_up(int(lines.size()), across);
  const Rect labels = area.cut_bottom(down == 1 ? em(1.1F) : 0);
  const Rect shelf = area.cut_bottom(std::min(float(down) * std::max(em(1.8F), area.h / 9), area.h * 0.65F));
  const int word = std::min(request.bytes, 4);
  for (int i = 0; i < int(lines.size()); ++i) {
    const int row = i / across;
    const Rect box = shelf.row(float(row), float(down), 3).column(float(i % across), float(across), em(0.4F));
    const int64_t start = lines[i].line * kLineBytes;
    std::vector<bool> is_used(kLineBytes / word);
    for (const int lane : LanesOf(access.lanes)) {
      const int64_t at = access.offsets[lane] - start;
      if (at < 0 || at >= kLineBytes) continue;
      std::fill_n(is_used.begin() + at / word, std::min<int64_t>(request.bytes, kLineBytes - at) / word, true);
      Canvas::line(starts[lane], {box.x + box.w * (float(at) + float(request.bytes) / 2) / kLineBytes, box.y},
                   (theme.orange & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, down > 1 ? 60 : 170));
    }
    draw_cache_line(view, box, request, lines[i], is_used, across > 2);
    const int labelled = down > 1 ? 0 : across == 1 ? 4 : 1;
    for (int sector = 0; sector < labelled; ++sector) {
      view.canvas.text(Rect{box.x, labels.y, box.w, labels.h}.column(float(sector), float(labelled)),
                       request.region.element_at(start + sector * kSectorBytes), {Face::small_mono, theme.dim});
    }
  }
}

void draw_banks(const View& view, Rect area, const Request& request) {
  const Theme& theme = view.theme;
  const analysis::RegionAccess& access = request.access;
  const costs::Wavefronts plan = costs::plan_wavefronts(access.offsets, access.lanes, request.bytes, request.is_load);
  view.canvas.caption(area, "memory_view.banks"_id, {Face::small, theme.dim});
  view.canvas.caption(area,
                      {plan.count > plan.ideal ? "memory_view.conflict"_id : "memory_view.no_conflict"_id,
                       {{"passes", plan.count}, {"ideal", plan.ideal}}},
                      {Face::bold});
  const Lanes<ImVec2> starts = draw_lanes(view, area.cut_top(std::min(em(1.4F), area.h / 6)), request,
                                          [&](int lane) { return theme.shade(theme.orange, plan.pass[lane]); });
  const Rect banks = area.cut_bottom(std::min(float(plan.count) * em(1.2F), area.h * 0.7F));
  std::vector<LaneMask> busy(std::max(plan.count, kWarpSize));
  for (const int lane : LanesOf(access.lanes)) {
    for (int at = 0; at < request.bytes; at += costs::kBankBytes)
      busy[plan.pass[lane]] |= lane_bit(costs::bank_of(access.offsets[lane] + at));
    Canvas::line(starts[lane], top_of(banks.column(float(costs::bank_of(access.offsets[lane])), costs::kBanks)),
                 mix(theme.panel, theme.shade(theme.orange, plan.pass[lane]), 0.7F));
  }
  view.canvas.cells(banks, costs::kBanks, plan.count, [&](int64_t bank, int64_t pass) {
    return has_lane(busy[pass], int(bank)) ? theme.shade(theme.orange, pass) : theme.empty;
  });
}

// Constant and local memory have no layout worth drawing, only lanes that do or do not agree.
void draw_addresses(const View& view, Rect area, const Request& request) {
  const analysis::RegionAccess& access = request.access;
  std::map<int64_t, int> order;
  for (const int lane : LanesOf(access.lanes)) order[access.offsets[lane]];
  int next = 0;
  for (auto& [offset, index] : order) index = next++;
  const bool is_local = request.region.space == ptx::Space::local;
  view.canvas.caption(area, is_local ? "memory_view.local"_id : "memory_view.broadcast"_id,
                      {Face::small, view.theme.dim});
  view.canvas.caption(area,
                      {is_local ? "memory_view.offsets"_id : "memory_view.constants"_id, {{"count", order.size()}}},
                      {Face::bold});
  const auto colour_of = [&](int lane) { return view.theme.shade(view.theme.orange, order[access.offsets[lane]]); };
  const Lanes<ImVec2> starts = draw_lanes(view, area.cut_top(std::min(em(1.4F), area.h / 6)), request, colour_of);
  const Rect shelf = area.cut_bottom(em(1.2F));
  for (const int lane : LanesOf(access.lanes))
    Canvas::line(starts[lane], top_of(shelf.column(float(order[access.offsets[lane]]), float(next))), colour_of(lane));
  view.canvas.cells(shelf, next, 1, [&](int64_t index, int64_t) { return view.theme.shade(view.theme.orange, index); });
}

void draw_traffic(const View& view, Rect area) {
  const analysis::Traffic moved = analysis::traffic_of(*view.simulated().kernel(), view.simulated().trace);
  std::vector<std::pair<Text, double>> levels{{"memory_view.registers"_id, moved.registers},
                                              {"memory_view.shared"_id, moved.shared},
                                              {"memory_view.asked_for"_id, moved.global},
                                              {as_is("L1"), moved.l1}};
  if (moved.l2) levels.insert(levels.end(), {{as_is("L2"), *moved.l2}, {"memory_view.dram"_id, *moved.dram}});
  view.canvas.caption(area, "memory_view.traffic_means"_id, {Face::small, view.theme.dim});
  const double most = std::max(std::ranges::max(levels, {}, &std::pair<Text, double>::second).second, 1.0);
  for (size_t i = 0; i < levels.size(); ++i) {
    Rect row = area.row(float(i), float(levels.size()));
    view.canvas.text(row.cut_left(em(4.5F)), levels[i].first, {Face::small});
    view.canvas.text(row.cut_right(em(4.5F), em(0.3F)), as_is(in_bytes(levels[i].second)),
                     {Face::small, view.theme.dim, Align::right});
    if (levels[i].second == 0) continue;
    Canvas::fill(row.cut_left(row.w * float(levels[i].second / most)).inset(0, row.h * 0.25F),
                 i == 0 ? view.theme.blue : view.theme.orange, 2);
  }
}

void draw_lines(const View& view, Rect area) {
  std::vector<app::LineFigures> lines = view.explorer.lines();
  std::erase_if(lines, [](const app::LineFigures& it) {
    return it.counters.memory().sectors + it.counters.memory().wavefronts == 0;
  });
  view.canvas.caption(area, "memory_view.cost_means"_id, {Face::small, view.theme.dim});
  Canvas::list("lines", area, lines.size(), em(1.3F), std::nullopt, [&](size_t index, Rect row) {
    const Totals it = lines[index].counters.memory();
    if (lines[index].line == view.selection().line) Canvas::fill(row, view.theme.highlight, 3);
    if (Canvas::clicked(row)) view.explorer.select_line(lines[index].line);
    const Text cost =
        it.sectors > 0 ? Text("memory_view.sectors"_id,
                              {{"cost", app::against_ideal(it.sectors, it.ideal_sectors, it.global_requests)}})
                       : Text("memory_view.passes"_id,
                              {{"cost", app::against_ideal(it.wavefronts, it.ideal_wavefronts, it.shared_requests)}});
    const bool wastes = it.sectors + it.wavefronts > it.ideal_sectors + it.ideal_wavefronts;
    view.canvas.text(row.cut_right(em(8)).inset(4, 0), cost,
                     {Face::small, wastes ? view.theme.orange : view.theme.dim, Align::right});
    view.canvas.text(row.inset(4, 0), as_is(fmt::format("{:<3} {}", lines[index].line, lines[index].text)),
                     {Face::small_mono});
  });
}

}  // namespace

void draw_access(const View& view, Rect area, const Side& side) {
  const WarpDetail* warp = view.explorer.warp_in(side);
  if (warp == nullptr) return view.explain_no_detail(area, side);
  const int index = analysis::nearest_access(*warp, view.explorer.event_in(side));
  const auto parts = index < 0
                         ? std::vector<analysis::RegionAccess>()
                         : analysis::by_region(warp->places[warp->events[index].places], warp->events[index].executed);
  if (parts.empty()) return view.message(area, "memory_view.nothing"_id);
  const ptx::Instruction& instruction = side.kernel()->instruction(warp->events[index].instruction);
  const ptx::MemoryUse use = ptx::memory_use_of(instruction).value_or(ptx::MemoryUse{});
  const int machine_bytes = side.kernel()->lowering[warp->events[index].instruction].access_bytes;
  const Request request{side.trace.regions[parts.front().region], parts.front(), use.bytes > 0 ? use.bytes : 4,
                        use.kind == ptx::MemoryUse::Kind::load};
  const bool is_remote = warp->peers_of(index).lanes != 0;
  const Message remark = is_remote                    ? "cluster_view.remote"_id
                         : use.bytes == 0             ? "memory_view.matrix"_id
                         : machine_bytes != use.bytes ? "memory_view.merged"_id
                         : parts.size() > 1           ? "memory_view.scattered"_id
                                                      : Message();
  const Message access(request.is_load                            ? "memory_view.load"_id
                       : use.kind == ptx::MemoryUse::Kind::atomic ? "memory_view.update"_id
                                                                  : "memory_view.store"_id,
                       {{"line", instruction.source.line},
                        {"lanes", lane_count(request.access.lanes)},
                        {"buffer", request.region.name}});
  view.canvas.text(
      area.cut_top(em(1), 3),
      remark.empty() ? access : Message("memory_view.remarked"_id, {{"access", access}, {"remark", remark}}),
      {Face::small, view.theme.dim});
  const ptx::Space space = request.region.space;
  (space == ptx::Space::global   ? draw_sectors
   : space == ptx::Space::shared ? draw_banks
                                 : draw_addresses)(view, area, request);
}

void memory_view(const View& view, Rect area) {
  const Rect whole = area;
  const Rect bottom = area.cut_bottom(em(11.5F), gap());
  std::vector<Picture> pictures =
      view.both_sides(area, {"memory_view.title"_id, {{"warp", view.warp_name()}}}, draw_access);
  pictures.push_back({"lines", "memory_view.lines"_id, bottom.column(0, 2, gap()),
                      [&](Rect inside, Rect) { draw_lines(view, inside); }});
  pictures.push_back({"traffic", "memory_view.traffic"_id, bottom.column(1, 2, gap()),
                      [&](Rect inside, Rect) { draw_traffic(view, inside); }, ViewKind::hierarchy});
  view.show(whole, pictures);
}

}  // namespace warploom::ui
