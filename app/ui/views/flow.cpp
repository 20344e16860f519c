// The values of one block as a network: a dot for each that is stored or shuffled, and lines from what it was made of.
#include <algorithm>
#include <cmath>
#include <map>

#include "app/session/pictures.h"
#include "app/ui/views/following.h"
#include "sim/core/bytes.h"

namespace warploom::ui {
namespace {

using analysis::ValueFlow;

constexpr size_t kMostLinesInARow = 2500;  // beyond which they would be one blot
constexpr size_t kMostSourcesNamed = 6;
constexpr float kMargins = 9;          // in ems, for the rows' names and round the network
constexpr float kClosestLines = 1.5F;  // in pixels

bool is_dense(const ValueFlow::Row& row) { return row.edges > kMostLinesInARow; }

// The part of the network that is in sight. The wheel zooms sideways, and dragging moves it.
struct Viewport {
  Rect area;
  float left = 0;  // as shares of the whole width
  float width = 1;
  float top = 0;  // in rows
  float pitch = 0;

  float x_of(float share) const { return area.x + (share - left) / width * area.w; }
  float y_of(int row) const { return area.y + (float(row) - top + 0.5F) * pitch; }
  int first_row() const { return int(top); }
  int end_row() const { return int(std::ceil(top + area.h / pitch - 0.01F)); }
};

// Where a warp's own values lie.
std::pair<float, float> span_of(const ValueFlow& flow, const analysis::Threads& threads) {
  float low = 1;
  float high = 0;
  for (const ValueFlow::Node& node : flow.nodes) {
    if (!node.is_input && node.thread >= threads.first && node.thread < threads.first + threads.count)
      low = std::min(low, node.x), high = std::max(high, node.x);
  }
  const float half = 0.5F / float(flow.columns);
  return low > high ? std::pair(0.0F, 1.0F) : std::pair(low - half, high - low + 2 * half);
}

Viewport viewport_for(const View& view, const Rect& area, const ValueFlow& flow, int current_row) {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const auto rows = float(flow.rows.size());
  Viewport port{area, storage.GetFloat(ImGui::GetID("left")), storage.GetFloat(ImGui::GetID("width"), 1),
                storage.GetFloat(ImGui::GetID("top")), std::max(area.h / rows, em(0.9F))};
  const auto has_changed = [&](const char* key, int mark) {
    return std::exchange(*storage.GetIntRef(ImGui::GetID(key), -1), mark) != mark;
  };
  const bool is_on_warp = view.choices.follows == Crew::warp;
  if (has_changed("subject", int(flow.nodes.size()) * 64 + (is_on_warp ? 1 + view.selection().warp : 0)))
    std::tie(port.left, port.width) = is_on_warp ? span_of(flow, followed_threads(view)) : std::pair(0.0F, 1.0F);
  if (has_changed("row", current_row) && (current_row < port.first_row() || current_row + 1 >= port.end_row()))
    port.top = float(current_row) - area.h / port.pitch / 2;
  if (const ImGuiIO& io = ImGui::GetIO(); Canvas::hovered(area)) {
    const float before = port.width;
    port.width = std::clamp(before * std::exp2(-io.MouseWheel / 2), std::min(8.0F / float(flow.columns), before), 1.0F);
    port.left += (io.MousePos.x - area.x) / area.w * (before - port.width);
    const ImVec2 moved = ImGui::IsMouseDragging(ImGuiMouseButton_Left) ? io.MouseDelta : ImVec2();
    port.left -= moved.x / area.w * port.width;
    port.top -= moved.y / port.pitch;
  }
  port.left = std::clamp(port.left, 0.0F, std::max(1 - port.width, 0.0F));
  port.top = std::clamp(port.top, 0.0F, std::max(rows - area.h / port.pitch, 0.0F));
  storage.SetFloat(ImGui::GetID("left"), port.left);
  storage.SetFloat(ImGui::GetID("width"), port.width);
  storage.SetFloat(ImGui::GetID("top"), port.top);
  return port;
}

struct Network {
  const View& view;
  const BlockDetail& block;
  const ValueFlow& flow;
  analysis::Moment now;
  Viewport port;
  std::optional<int> focus;
  const std::vector<bool>* ancestry;  // of the focus

  const std::vector<Region>& regions() const { return view.simulated().trace.regions; }
  ImVec2 place_of(const ValueFlow::Node& node) const { return {port.x_of(node.x), port.y_of(node.row)}; }
  float column_pitch() const { return port.area.w / port.width / float(flow.columns); }
  float thickness() const { return std::clamp(column_pitch() / 9, 1.0F, em(0.14F)); }
  // Of a row with more values than pixels, one in so many is drawn. It is odd, so as not to fall in step with a
  // network.
  size_t sampling_of(size_t count) const {
    return count <= kWarpSize || column_pitch() >= kClosestLines
               ? 1
               : size_t(std::ceil(kClosestLines / column_pitch())) | 1;
  }
  bool is_in_focus(int node) const { return ancestry == nullptr || (*ancestry)[node]; }
  bool is_lit(int node) const { return is_in_focus(node) && (ancestry != nullptr || flow.nodes[node].is_needed); }

  Colour tinted(Colour colour, int node) const {
    if (!is_lit(node)) return mix(view.theme.panel, view.theme.neutral, 0.4F);
    return flow.nodes[node].when.is_by(now) ? colour : mix(view.theme.panel, colour, 0.45F);
  }

  Message name_of_node(const ValueFlow::Node& node) const {
    if (node.region != ValueFlow::kRegisters) return regions()[node.region].element_at(node.index);
    return {"flow_view.register"_id, {{"thread", view.simulated().trace.shape.block.name_of(node.thread)}}};
  }

  std::string value_in(const ValueFlow::Node& node) const {
    if (!node.bits) return {};
    if (node.region == ValueFlow::kRegisters)
      return format_result(view.simulated(), block.warps[node.when.warp].events[node.when.event].instruction,
                           *node.bits);
    const Element element = view.explorer.element_of(node.region);
    if (bytes_of(element) != node.bytes) return {};
    std::array<std::byte, sizeof(uint64_t)> bytes{};
    write_as(bytes.data(), *node.bits);
    return is_float(element) ? fmt::format("{:.4g}", load_element(element, bytes.data()))
                             : format_element(element, bytes.data());
  }

  // A value waits in its column until the row above its use. If another is in the way, the line bows round it.
  void draw_line(const ValueFlow::Node& from, ImVec2 to, int row, Colour colour) const {
    const ImVec2 start = place_of(from);
    if (std::max(start.x, to.x) < port.area.x - em() || std::min(start.x, to.x) > port.area.right() + em()) return;
    if (from.clear_until < row - 1) {
      const float bow = std::min(column_pitch() * 0.6F, em(2.5F));
      return ImGui::GetWindowDrawList()->AddBezierQuadratic(start, {(start.x + to.x) / 2 + bow, (start.y + to.y) / 2},
                                                            to, colour, thickness(), bow < 4 ? 2 : 10);
    }
    const ImVec2 turn{start.x, port.y_of(row - 1)};
    if (from.row < row - 1) Canvas::line(start, turn, colour, thickness());
    Canvas::line(turn, to, colour, thickness());
  }

  // Where columns are close, lines let each other show through.
  void draw_lines_to(int row, bool lit) const {
    const auto alpha = Colour(std::clamp(column_pitch() * 50, 110.0F, 255.0F)) << IM_COL32_A_SHIFT;
    const std::vector<int>& nodes = flow.rows[row].nodes;
    for (size_t i = 0; i < nodes.size(); i += lit && ancestry != nullptr ? 1 : sampling_of(nodes.size())) {
      const int index = nodes[i];
      const ValueFlow::Node& node = flow.nodes[index];
      if (is_lit(index) != lit || (is_dense(flow.rows[row]) && (ancestry == nullptr || !lit))) continue;
      const Colour colour = tinted(node.is_steered ? view.theme.neutral : view.theme.orange, index);
      const bool is_sparse = flow.rows[row].edges <= kWarpSize;
      for (const int source : node.sources)
        draw_line(flow.nodes[source], place_of(node), row, is_sparse ? colour : (colour & ~IM_COL32_A_MASK) | alpha);
    }
  }

  void draw_comparisons(int row) const {
    const Colour colour = mix(view.theme.panel, view.theme.neutral, ancestry != nullptr ? 0.3F : 0.7F);
    const std::vector<int>& all = flow.rows[row].comparisons;
    for (size_t i = 0; all.size() <= kMostLinesInARow && i < all.size(); i += sampling_of(all.size())) {
      const int index = all[i];
      const ValueFlow::Node& first = flow.nodes[flow.comparisons[index].first];
      const ValueFlow::Node& second = flow.nodes[flow.comparisons[index].second];
      Canvas::line({port.x_of(first.x), port.y_of(row - 1)}, {port.x_of(second.x), port.y_of(row)}, colour);
      Canvas::line({port.x_of(second.x), port.y_of(row - 1)}, {port.x_of(first.x), port.y_of(row)}, colour);
    }
  }

  float spacing_in(const ValueFlow::Row& row) const {
    float least = em(4);
    for (size_t i = 1; i < row.nodes.size(); ++i)
      least = std::min(least, port.x_of(flow.nodes[row.nodes[i]].x) - port.x_of(flow.nodes[row.nodes[i - 1]].x));
    return least;
  }

  // Dots become boxes with their values in, once there is room.
  void draw_nodes(const ValueFlow::Row& row) const {
    const Theme& theme = view.theme;
    const Colour own = row.is_input ? theme.orange : row.region == ValueFlow::kRegisters ? theme.blue : theme.pink;
    const float spacing = spacing_in(row);
    const bool has_boxes = spacing >= em(1.5F) && port.pitch >= em(row.nodes.size() > 2 ? 1.9F : 1.3F);
    const float radius = std::clamp(std::min(spacing * 0.4F, port.pitch * 0.16F), 1.2F, em(0.35F));
    for (const int index : row.nodes) {
      const ImVec2 at = place_of(flow.nodes[index]);
      if (at.x < port.area.x || at.x > port.area.right()) continue;
      const std::string value = has_boxes ? value_in(flow.nodes[index]) : "";
      Rect box =
          Rect{at.x, at.y, 0, 0}.inset(-std::min(spacing * 0.45F, em(0.35F + 0.3F * float(value.size()))), -em(0.55F));
      const float size = value.empty() ? 0 : view.canvas.size_to_fit(box, value);
      if (size == 0) box = Rect{at.x, at.y, 0, 0}.inset(-radius);
      Canvas::fill(box, tinted(own, index), radius < 2 ? 0 : radius);
      if (size > 0) view.canvas.stamp(box, value, size, tinted(own, index));
      if (index == focus) view.canvas.mark_selected(box.inset(-3));
    }
  }

  void draw_label(int number, Rect area) const {
    const ValueFlow::Row& row = flow.rows[number];
    area = {area.x, port.y_of(number) - em(0.5F), area.w, em()};
    view.canvas.name(fmt::format("flow row {}", number), area);
    view.canvas.text(area.cut_left(em(1.7F), em(0.4F)), as_is(std::to_string(row.line)),
                     {Face::small_mono, view.theme.dim, Align::right});
    view.canvas.text(area, row.region == ValueFlow::kRegisters ? "flow_view.shuffle"_id : regions()[row.region].title(),
                     {Face::small_mono});
  }

  void draw_barrier_above(int row) const {
    if (row == 0 || flow.rows[row].phase == flow.rows[row - 1].phase) return;
    const float y = std::round(port.y_of(row) - port.pitch / 2);
    for (int dash = 0; float(dash) * em(0.8F) < port.area.w; ++dash) {
      const float x = port.area.x + float(dash) * em(0.8F);
      Canvas::line({x, y}, {x + em(0.4F), y}, mix(view.theme.panel, view.theme.red, 0.7F));
    }
  }

  // The indices of the widest row in sight. Where rows are narrow, its array's other rows fill the gaps.
  void draw_indices(const Rect& area) const {
    const auto in_sight =
        std::span(flow.rows).first(std::min<size_t>(port.end_row(), flow.rows.size())).subspan(port.first_row());
    const ValueFlow::Row& row = *std::ranges::max_element(in_sight, {}, [](const auto& it) { return it.nodes.size(); });
    std::map<float, int> columns;
    for (const ValueFlow::Row& other : in_sight) {
      if (&other != &row &&
          (other.region != row.region || row.nodes.size() > kWarpSize || (other.is_input && row.is_input)))
        continue;
      for (const int node : other.nodes) columns.emplace(flow.nodes[node].x, node);
    }
    float free_from = area.x - em(9);
    const size_t step = std::bit_ceil(size_t(std::ceil(em(4.5F) / column_pitch())));
    for (size_t count = 0; const auto& [x, index] : columns) {
      if (count++ % step != 0) continue;
      const ValueFlow::Node& node = flow.nodes[index];
      const Text name = row.region == ValueFlow::kRegisters ? as_is(std::to_string(node.index)) : name_of_node(node);
      const float width = view.canvas.width_of(name, Face::small_mono) + 1;
      const Rect place{port.x_of(node.x) - width / 2, area.y, width, area.h};
      if (place.x < free_from || place.centre().x < area.x || place.right() > area.right() + em(1.5F)) continue;
      view.canvas.text(place, name, {Face::small_mono, view.theme.dim});
      free_from = place.right() + em(0.6F);
    }
  }

  std::optional<int> pointed_at() const {
    const ImVec2 mouse = ImGui::GetMousePos();
    const auto row = size_t((mouse.y - port.area.y) / port.pitch + port.top);
    if (!Canvas::hovered(port.area) || row >= flow.rows.size() || flow.rows[row].nodes.empty()) return std::nullopt;
    const auto distance = [&](int node) { return std::abs(port.x_of(flow.nodes[node].x) - mouse.x); };
    const int nearest = std::ranges::min(flow.rows[row].nodes, {}, distance);
    const bool is_near = distance(nearest) < em() && std::abs(port.y_of(int(row)) - mouse.y) < em(0.7F);
    return is_near ? std::optional(nearest) : std::nullopt;
  }

  Message with_value(const ValueFlow::Node& node) const {
    const std::string value = value_in(node);
    return value.empty() ? name_of_node(node)
                         : Message("debug.equals"_id, {{"name", name_of_node(node)}, {"value", value}});
  }

  Message describe(const ValueFlow::Node& node) const {
    std::vector<Message> lines{
        with_value(node),
        {node.is_input ? "flow_view.read_by"_id : "flow_view.made_by"_id,
         {{"thread", view.simulated().trace.shape.block.name_of(node.thread)}, {"line", flow.rows[node.row].line}}}};
    for (const int source : std::span(node.sources).first(std::min(node.sources.size(), kMostSourcesNamed)))
      lines.push_back({node.is_steered ? "flow_view.placed_by"_id : "flow_view.from"_id,
                       {{"source", with_value(flow.nodes[source])}}});
    if (node.sources.size() > kMostSourcesNamed)
      lines.push_back({"flow_view.more"_id, {{"count", node.sources.size() - kMostSourcesNamed}}});
    return joined("text.lines"_id, lines);
  }

  void draw(const Rect& labels) const {
    const int end = std::min(port.end_row(), int(flow.rows.size()));
    ImGui::PushClipRect({labels.x, port.area.y}, {port.area.right() + em(1.5F), port.area.bottom()}, true);
    for (int row = port.first_row(); row < end; ++row) draw_label(row, labels);
    ImGui::PushClipRect({port.area.x - em(1.5F), port.area.y}, {port.area.right() + em(1.5F), port.area.bottom()},
                        true);
    for (int row = port.first_row(); row < end; ++row) {
      draw_barrier_above(row);
      draw_comparisons(row);
    }
    for (const bool lit : {false, true}) {
      for (int row = port.first_row(); row < std::min(end + 1, int(flow.rows.size())); ++row) draw_lines_to(row, lit);
    }
    for (int row = port.first_row(); row < end; ++row) draw_nodes(flow.rows[row]);
    ImGui::PopClipRect();
    ImGui::PopClipRect();
  }
};

// The one that was clicked. Or else the last that the followed thread makes, which also stands in for too many lines.
std::optional<int> focus_in(const View& view, const ValueFlow& flow) {
  if (const auto chosen = view.choices.flow_node; chosen && size_t(chosen->first) < flow.rows.size()) {
    for (const int node : flow.rows[chosen->first].nodes) {
      if (flow.nodes[node].index == chosen->second) return node;
    }
  }
  if (view.choices.follows != Crew::thread && std::ranges::none_of(flow.rows, is_dense)) return std::nullopt;
  const int thread = view.selection().warp * kWarpSize + view.choices.lane;
  for (int node = int(flow.nodes.size()) - 1; node >= 0; --node) {
    if (flow.nodes[node].thread == thread && !flow.nodes[node].is_input) return node;
  }
  return std::nullopt;
}

int row_at(const ValueFlow& flow, const analysis::Moment& now) {
  for (int row = int(flow.rows.size()) - 1; row > 0; --row) {
    const std::vector<int>& nodes = flow.rows[row].nodes;
    if (!nodes.empty() && flow.nodes[nodes.front()].when.is_by(now)) return row;
  }
  return 0;
}

void explain_flow(const View& view, Rect& area, const ValueFlow& flow, bool has_focus) {
  const Theme& theme = view.theme;
  const bool is_crowded = float(flow.columns) * kClosestLines > area.w - kMargins * em();
  const auto has_row = [&](auto is_such) { return std::ranges::any_of(flow.rows, is_such); };
  view.canvas.caption(
      area,
      sentences({flow.is_cut ? "divergence_view.cut"_id : Message(), flow.is_racy ? "flow_view.racy"_id : Message(),
                 flow.has_gaps ? "flow_view.gaps"_id : Message(), has_row(is_dense) ? "flow_view.dense"_id : Message(),
                 is_crowded ? "flow_view.sampled"_id : Message(), view.is_presenting ? Message() : "flow_view.how"_id}),
      {Face::small, theme.dim});
  std::vector<Canvas::Key> keys{{theme.orange, "flow_view.read"_id}, {theme.pink, "flow_view.written"_id}};
  if (has_row([](const auto& it) { return it.region == ValueFlow::kRegisters; }))
    keys.emplace_back(theme.blue, "flow_view.shuffled"_id);
  if (flow.rows.front().phase != flow.rows.back().phase) keys.emplace_back(theme.red, "flow_view.barrier"_id);
  keys.emplace_back(mix(theme.panel, theme.orange, 0.45F), "arrays_view.later"_id);
  if (has_row([&](const auto& it) {
        return !it.comparisons.empty() || (!it.nodes.empty() && flow.nodes[it.nodes.front()].is_steered);
      }))
    keys.emplace_back(theme.neutral, "flow_view.decides"_id);
  if (has_focus || std::ranges::any_of(flow.nodes, [](const auto& it) { return !it.is_needed && !it.is_input; }))
    keys.emplace_back(mix(theme.panel, theme.neutral, 0.4F),
                      has_focus ? "flow_view.unrelated"_id : "flow_view.in_vain"_id);
  view.canvas.legend(area, keys);
}

}  // namespace

void flow_view(const View& view, Rect area) {
  Rect beside;
  area = view.card(area, {"flow_view.title"_id, {{"block", block_name(view.simulated(), view.selection().block)}}}, {},
                   &beside);
  choose_followed(view, beside);
  const BlockDetail* block = view.simulated().trace.detail_of(view.selection().block);
  if (block == nullptr) return view.explain_no_detail(area, view.simulated());
  app::Pictures& pictures = view.explorer.pictures();
  const ValueFlow& flow = pictures.flow(block->block);
  if (flow.rows.empty())
    return view.message(area, flow.is_cut     ? "flow_view.nothing_yet"_id
                              : flow.has_gaps ? "flow_view.gaps"_id
                                              : "flow_view.nothing"_id);
  const std::optional<int> focus = focus_in(view, flow);
  explain_flow(view, area, flow, focus.has_value());

  const Rect indices = area.cut_top(em(1.1F));
  const Rect labels = area.cut_left(em(kMargins - 3), em(1.5F));
  area.cut_right(em(1.5F));
  if (area.w < 1 || area.h < 1) return;
  const analysis::Moment now = moment_on_show(view);
  ImGui::PushID("flow");
  const Viewport port = viewport_for(view, area, flow, row_at(flow, now));
  ImGui::PopID();
  const Network network{
      view, *block, flow, now, port, focus, focus ? &pictures.ancestry_of(block->block, *focus) : nullptr};
  network.draw_indices({area.x, indices.y, area.w, indices.h});
  network.draw(labels);
  view.canvas.name("flow", area);

  const std::optional<int> pointed_at = network.pointed_at();
  if (pointed_at) view.canvas.tooltip(network.describe(flow.nodes[*pointed_at]));
  if (!Canvas::clicked(area)) return;
  view.choices.flow_node.reset();
  if (!pointed_at) return;
  const ValueFlow::Node& node = flow.nodes[*pointed_at];
  view.choices.flow_node = {node.row, node.index};
  view.choices.lane = node.thread % kWarpSize;
  view.explorer.select_event({node.when.warp, node.when.event});
}

}  // namespace warploom::ui
