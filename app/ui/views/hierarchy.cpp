// Each kind of memory: who can see it, how large and how slow it is, and how much this launch moved through it.
#include <cmath>

#include "app/cuda/board.h"
#include "app/scenario/profiles.h"
#include "app/ui/views/view.h"
#include "sim/analysis/traffic.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

constexpr double kConstantBytes = 65536;

struct Level {
  MessageId name;
  MessageId scope;
  Text size;
  std::optional<double> latency;
  std::optional<double> moved;
  Message note;
};

std::vector<Level> levels_of(const Profile& gpu, const analysis::Traffic& moved) {
  const auto on_each_sm = [](double bytes) {
    return Text("hierarchy_view.on_each_sm"_id, {{"size", in_bytes(bytes)}});
  };
  const std::optional<runtime::Board> board = runtime::known_board_of(gpu);
  return {
      {"hierarchy_view.registers"_id, "hierarchy_view.one_thread"_id, on_each_sm(4.0 * gpu.registers_per_sm),
       std::nullopt, moved.registers, "hierarchy_view.registers_note"_id},
      {"hierarchy_view.shared"_id, "hierarchy_view.one_block"_id, on_each_sm(gpu.shared_bytes_per_sm),
       gpu.shared_latency, moved.shared, "hierarchy_view.shared_note"_id},
      {"hierarchy_view.constant"_id, "hierarchy_view.grid_reads"_id, as_is(in_bytes(kConstantBytes)),
       gpu.constant_latency, moved.constant, "hierarchy_view.constant_note"_id},
      {"hierarchy_view.local"_id, "hierarchy_view.one_thread"_id, "hierarchy_view.in_dram"_id, gpu.l1_latency,
       moved.local, "hierarchy_view.local_note"_id},
      {"hierarchy_view.texture"_id, "hierarchy_view.grid_reads"_id, "hierarchy_view.in_dram"_id, gpu.texture_latency,
       moved.texture, "hierarchy_view.texture_note"_id},
      {"hierarchy_view.l1"_id, "hierarchy_view.one_sm"_id, on_each_sm(gpu.l1_bytes), gpu.l1_latency, moved.l1,
       "hierarchy_view.l1_note"_id},
      {"hierarchy_view.l2"_id, "hierarchy_view.all_sms"_id, as_is(in_bytes(gpu.l2_bytes)), gpu.l2_latency, moved.l2,
       "hierarchy_view.l2_note"_id},
      {"hierarchy_view.dram"_id,
       "hierarchy_view.grid_and_host"_id,
       board ? as_is(in_bytes(double(board->memory_bytes))) : "hierarchy_view.size_unknown"_id,
       gpu.l2_latency + gpu.dram_latency,
       moved.dram,
       {"hierarchy_view.dram_note"_id, {{"rate", uint64_t(gpu.dram_gb_per_second)}}}},
  };
}

void draw_bar(const View& view, Rect area, std::optional<double> value, double most, const Text& text, Colour colour) {
  view.canvas.text(area.cut_right(em(5.6F), em(0.4F)), value ? text : as_is("–"),
                   {Face::body, value.value_or(0) > 0 ? 0 : view.theme.dim, Align::right});
  if (value.value_or(0) > 0)
    Canvas::fill(area.cut_left(std::max(area.w * float(*value / most), 2.0F)).inset(0, area.h * 0.25F), colour, 2);
}

}  // namespace

void hierarchy_view(const View& view, Rect area) {
  const Profile& gpu = view.explorer.run().gpu;
  const std::vector<Level> levels =
      levels_of(gpu, analysis::traffic_of(*view.simulated().kernel(), view.simulated().trace));
  const Level& busiest = *std::ranges::max_element(levels.begin() + 1, levels.end(), {}, &Level::moved);
  area = view.card(area, {"hierarchy_view.title"_id, {{"gpu", gpu.name}}});
  view.canvas.caption(area, {"hierarchy_view.standing"_id, {{"gpu", gpu.name}, {"standing", app::standing_of(gpu)}}},
                      {Face::small, view.theme.dim});
  if (busiest.moved > 0)
    view.canvas.caption(area,
                        {"hierarchy_view.busiest"_id, {{"level", busiest.name}, {"bytes", in_bytes(*busiest.moved)}}});
  view.canvas.legend(area, {{view.theme.neutral, "hierarchy_view.latency_means"_id},
                            {view.theme.orange, "hierarchy_view.traffic_means"_id}});
  const double most_moved = std::max({levels.front().moved.value_or(0), busiest.moved.value_or(0), 1.0});
  const auto columns_of = [](Rect row) {
    return std::array{row.cut_left(em(6.5F)), row.cut_left(em(10)), row.cut_left(em(10)), row.column(0, 2, em(1.5F)),
                      row.column(1, 2, em(1.5F))};
  };
  const auto titles = columns_of(area.cut_top(em(1.6F)));
  for (size_t i = 1; i < titles.size(); ++i)
    view.canvas.text(titles[i],
                     std::array{"hierarchy_view.scope"_id, "hierarchy_view.size"_id, "hierarchy_view.latency"_id,
                                "hierarchy_view.traffic"_id}[i - 1],
                     {Face::small, view.theme.dim});
  area.h = std::min(area.h, em(4) * float(levels.size()));
  for (size_t i = 0; i < levels.size(); ++i) {
    const Level& level = levels[i];
    Rect row = area.row(float(i), float(levels.size()));
    Canvas::line(row.min(), {row.right(), row.y}, view.theme.control);
    if (row.h > em(2.8F))
      view.canvas.text(row.cut_bottom(em(1.5F)).inset(em(6.5F), 0).cut_top(em()), level.note,
                       {Face::small, view.theme.dim});
    if (Canvas::hovered(row)) view.canvas.tooltip(level.note);
    const auto columns = columns_of(row);
    view.canvas.text(columns[0], level.name, {Face::bold});
    view.canvas.text(columns[1], level.scope);
    view.canvas.text(columns[2], level.size);
    draw_bar(view, columns[3], level.latency, *levels.back().latency,
             {"hierarchy_view.cycles"_id, {{"cycles", uint64_t(level.latency.value_or(0))}}}, view.theme.neutral);
    draw_bar(view, columns[4], level.moved, most_moved, as_is(in_bytes(level.moved.value_or(0))), view.theme.orange);
  }
}

}  // namespace warploom::ui
