// Each kind of memory: who can see it, how large and how slow it is, and how much this launch moved through it.
#include <cmath>

#include "app/ui/views/view.h"
#include "sim/analysis/traffic.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

constexpr double kConstantBytes = 65536;

struct Level {
  const char* name;
  const char* scope;
  std::string size;
  std::optional<double> latency;
  std::optional<double> moved;
  const char* note;
};

std::vector<Level> levels_of(const Profile& gpu, const analysis::Traffic& moved) {
  const auto on_each_sm = [](double bytes) { return in_bytes(bytes) + " on each SM"; };
  return {
      {"Registers", "one thread", on_each_sm(4.0 * gpu.registers_per_sm), std::nullopt, moved.registers,
       "They are read as an instruction issues. The traffic counts the operands of the PTX."},
      {"Shared", "one block", on_each_sm(gpu.shared_bytes_per_sm), gpu.shared_latency, moved.shared,
       "It is carved out of L1. The traffic counts 128 bytes for each pass."},
      {"Constant", "the grid, to read", in_bytes(kConstantBytes), gpu.constant_latency, moved.constant,
       "The latency is that of a hit in its own cache."},
      {"Local", "one thread", "lives in DRAM", gpu.l1_latency, moved.local,
       "The latency is that of a hit in L1. The traffic leaves out spilled registers."},
      {"Texture", "the grid, to read", "lives in DRAM", gpu.texture_latency, moved.texture,
       "The latency is that of a hit in L1."},
      {"L1 cache", "one SM", on_each_sm(gpu.l1_bytes), gpu.l1_latency, moved.l1,
       "The traffic counts the sectors of global memory that warps asked for."},
      {"L2 cache", "all SMs", in_bytes(gpu.l2_bytes), gpu.l2_latency, moved.l2,
       "The latency is that of its nearer side. Caches start as after an upload."},
      {"DRAM", "the grid and the host", fmt::format("{} GB/s", with_commas(uint64_t(gpu.dram_gb_per_second))),
       gpu.l2_latency + gpu.dram_latency, moved.dram, "Global memory lives here."},
  };
}

void draw_bar(const View& view, Rect area, std::optional<double> value, double most, const std::string& text,
              Colour colour) {
  view.canvas.text(area.cut_right(em(5.6F), em(0.4F)), value ? text : "–",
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
  area = view.card(area, fmt::format("The memories of the {}", gpu.name));
  view.canvas.caption(
      area, fmt::format("Sizes and latencies are those of the {} model, which is {}.", gpu.name, gpu.standing),
      {Face::small, view.theme.dim});
  if (busiest.moved > 0)
    view.canvas.caption(area, fmt::format("Registers aside, this launch moves most through: {}, {}.", busiest.name,
                                          in_bytes(*busiest.moved)));
  view.canvas.legend(area, {{view.theme.pink, "cycles until a load's value is there"},
                            {view.theme.orange, "bytes that this launch moved, simulated"}});
  const double most_moved = std::max({levels.front().moved.value_or(0), busiest.moved.value_or(0), 1.0});
  const auto columns_of = [](Rect row) {
    return std::array{row.cut_left(em(6.5F)), row.cut_left(em(10)), row.cut_left(em(10)), row.column(0, 2, em(1.5F)),
                      row.column(1, 2, em(1.5F))};
  };
  const auto titles = columns_of(area.cut_top(em(1.6F)));
  for (size_t i = 1; i < titles.size(); ++i)
    view.canvas.text(titles[i], std::array{"", "seen by", "size", "latency", "traffic"}[i],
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
             counted(uint64_t(level.latency.value_or(0)), "cycle"), view.theme.pink);
    draw_bar(view, columns[4], level.moved, most_moved, in_bytes(level.moved.value_or(0)), view.theme.orange);
  }
}

}  // namespace warploom::ui
