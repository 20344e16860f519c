// A block's asynchronous copies, and one of them on its way from one memory to the other.
#include <fmt/ranges.h>

#include <cmath>

#include "app/ui/views/line_name.h"
#include "app/ui/views/view.h"
#include "sim/analysis/copies.h"

namespace warploom::ui {
namespace {

using analysis::End;
using analysis::Plane;

constexpr size_t kMostOtherCopies = 256;

struct Copies {
  const Side& side;
  const BlockDetail& block;
  std::vector<const AsyncEvent*> all;  // by cycle

  const Event& event_of(const AsyncEvent& copy) const { return block.warps[copy.warp].events[copy.event]; }
  int line_of(const Event& event) const { return side.kernel()->instruction(event.instruction).source.line; }
  const Region* region_of(const AsyncEvent& copy, End end) const {
    const int region = place_of(copy, end).region;
    return region == Place::kUnknown ? nullptr : &side.trace.regions[region];
  }
  std::string name_of(const AsyncEvent& copy, End end) const {
    const Region* region = region_of(copy, end);
    if (region == nullptr) return "?";
    // The tile compiler has one array for all its shared memory, and names it after the kernel's symbol.
    return region->name == "global_smem_" + side.code->symbol ? "smem" : region->name;
  }
  Plane plane_of(const AsyncEvent& copy, End end) const { return analysis::plane_of(side.trace, block, copy, end); }
};

// The one that the selected event starts, or else the selected line's, or else the last to have started.
size_t copy_on_show(const View& view, const Copies& copies) {
  const app::Selection& at = view.selection();
  const auto fitness = [&](const AsyncEvent* it) {
    const bool is_selected = it->warp == at.warp && it->event == at.event;
    const double ago = at.cycle - copies.event_of(*it).cycle;
    return std::tuple(is_selected, is_selected && size_t(it - copies.block.operations.data()) == view.choices.copy,
                      copies.line_of(copies.event_of(*it)) == at.line, ago >= 0, -std::abs(ago));
  };
  return std::ranges::max_element(copies.all, {}, fitness) - copies.all.begin();
}

void draw_copy_list(const View& view, const Rect& area, const Copies& copies, size_t shown) {
  Canvas::list("copies", area, copies.all.size(), em(1.3F), shown, [&](size_t index, Rect row) {
    const AsyncEvent& copy = *copies.all[index];
    const Event& event = copies.event_of(copy);
    if (index == shown) Canvas::fill(row, view.theme.highlight, 3);
    view.canvas.name(fmt::format("copy {}", index), row);
    if (Canvas::clicked(row)) {
      view.choices.copy = &copy - copies.block.operations.data();
      view.explorer.select_event({copy.warp, copy.event});
    }
    const bool has_started = event.cycle <= view.selection().cycle;
    const Colour state = !has_started                              ? view.theme.empty
                         : copy.end_cycle > view.selection().cycle ? view.theme.orange
                                                                   : view.theme.green;
    row = row.inset(4, 0);
    Canvas::fill(row.cut_left(em(0.6F), em(0.4F)).inset(0, em(0.35F)), state, 2);
    view.canvas.text(row.cut_right(em(3.6F)), as_is(in_bytes(copy.bytes)), {Face::small, view.theme.dim, Align::right});
    view.canvas.text(row,
                     as_is(fmt::format("{:<3} {:.12} → {:.12}", copies.line_of(event), copies.name_of(copy, End::from),
                                       copies.name_of(copy, End::to))),
                     {Face::small_mono});
  });
}

// Fits a plane, and all that hangs over its edges, into some room. A very long one is squeezed.
class PlaneMap {
 public:
  PlaneMap(const Rect& room, const Plane& plane) : whole_{0, 0, plane.columns, plane.rows} {
    for (const Plane::Box& box : plane.boxes) whole_ = joined(whole_, box);
    const float shape = std::clamp(float(whole_.width) / float(whole_.height), 0.4F, 3.0F);
    const float height = std::min(room.h, room.w / shape);
    area_ = room.inset((room.w - height * shape) / 2, (room.h - height) / 2);
  }

  static Plane::Box joined(const Plane::Box& a, const Plane::Box& b) {
    const int64_t x = std::min(a.x, b.x);
    const int64_t y = std::min(a.y, b.y);
    return {x, y, std::max(a.x + a.width, b.x + b.width) - x, std::max(a.y + a.height, b.y + b.height) - y};
  }

  Rect place_of(const Plane::Box& box) const {
    const float across = area_.w / float(whole_.width);
    const float down = area_.h / float(whole_.height);
    return {area_.x + float(box.x - whole_.x) * across, area_.y + float(box.y - whole_.y) * down,
            std::max(float(box.width) * across, 2.0F), std::max(float(box.height) * down, 2.0F)};
  }

 private:
  Plane::Box whole_;
  Rect area_;
};

Message describe_end(const View& view, const Copies& copies, const AsyncEvent& copy, End end) {
  const Region* region = copies.region_of(copy, end);
  if (region == nullptr) return {};
  if (region->space != ptx::Space::shared) return {"copies_view.in_global"_id, {{"name", region->name}}};
  const LaunchShape& shape = copies.side.trace.shape;
  const uint64_t owner = end == End::to ? shape.peer_of(view.selection().block, copy.rank) : view.selection().block;
  return {"copies_view.in_shared"_id, {{"name", copies.name_of(copy, end)}, {"block", block_name(copies.side, owner)}}};
}

// Returns where the copy's own bytes are.
Rect draw_end(const View& view, Rect area, const Copies& copies, size_t shown, End end, Colour colour) {
  const AsyncEvent& copy = *copies.all[shown];
  view.canvas.text(area.cut_top(em(1.2F), em(0.3F)), describe_end(view, copies, copy, end),
                   {Face::small, 0, Align::centre});
  const Plane plane = copies.plane_of(copy, end);
  if (plane.boxes.empty()) return {area.centre().x, area.centre().y};
  const PlaneMap map(area, plane);
  const Rect array = map.place_of({0, 0, plane.columns, plane.rows});
  const auto fill_inside = [&](const Rect& place, Colour paint) {
    ImGui::PushClipRect(array.min(), array.max(), true);
    Canvas::fill(place.w > 6 && place.h > 6 ? place.inset(1) : place, paint);
    ImGui::PopClipRect();
  };
  Canvas::fill(array, view.theme.empty);
  for (size_t i = shown - std::min(shown, kMostOtherCopies); i < std::min(copies.all.size(), shown + kMostOtherCopies);
       ++i) {
    if (copies.region_of(*copies.all[i], end) != copies.region_of(copy, end)) continue;
    const Plane other = copies.plane_of(*copies.all[i], end);
    if (other.columns != plane.columns) continue;
    for (const Plane::Box& box : other.boxes) fill_inside(map.place_of(box), view.theme.faded(view.theme.blue));
  }
  Plane::Box all = plane.boxes.front();
  for (const Plane::Box& box : plane.boxes) {
    if (plane.overhangs()) Canvas::fill(map.place_of(box), view.theme.faded(view.theme.pink));
    fill_inside(map.place_of(box), colour);
    all = PlaneMap::joined(all, box);
  }
  Canvas::outline(map.place_of(all), view.theme.orange, em(0.08F));
  return map.place_of(all);
}

Message describe_copy(const Copies& copies, const AsyncEvent& copy) {
  const Message bytes = Message::as_is(in_bytes(copy.bytes));
  const Message who("copies_view.starter"_id,
                    {{"warp", copy.warp}, {"line", line_name(copies.side, copies.event_of(copy).instruction)}});
  if (copy.map == Event::kNone) {
    const bool is_by_lanes = copy.kind == AsyncKind::copy || copy.kind == AsyncKind::store;
    return {is_by_lanes ? "copies_view.by_lanes"_id : "copies_view.bulk"_id, {{"who", who}, {"bytes", bytes}}};
  }
  // Users write the outermost dimension first.
  const TensorMap& map = copies.block.maps[copy.map];
  const auto outermost_first = [&](const auto& each, const char* between) {
    return fmt::to_string(fmt::join(each.rend() - map.rank, each.rend(), between));
  };
  return {"copies_view.box"_id,
          {{"who", who},
           {"box", outermost_first(map.box, " × ")},
           {"corner", outermost_first(copy.corner, "][")},
           {"bytes", bytes}}};
}

Message describe_flight(const Copies& copies, const AsyncEvent& copy) {
  const uint32_t start = copies.event_of(copy).cycle;
  Message time =
      copy.end_cycle > start ? Message("copies_view.time"_id, {{"start", start}, {"end", copy.end_cycle}}) : Message();
  if (copy.waiting_warp == Event::kNone) return time;
  const Event& wait = copies.block.warps[copy.waiting_warp].events[copy.waiting_event];
  return sentences(
      {time,
       {"copies_view.awaited"_id, {{"warp", copy.waiting_warp}, {"line", line_name(copies.side, wait.instruction)}}}});
}

void draw_flight(const View& view, Rect area, const Copies& copies, size_t shown) {
  const Theme& theme = view.theme;
  const AsyncEvent& copy = *copies.all[shown];
  view.canvas.caption(area, sentences({describe_copy(copies, copy), describe_flight(copies, copy)}));
  std::vector<Canvas::Key> keys{{theme.orange, "copies_view.on_its_way"_id},
                                {theme.green, "copies_view.landed"_id},
                                {theme.faded(theme.blue), "copies_view.others"_id}};
  if (copies.plane_of(copy, End::from).overhangs()) keys.emplace_back(theme.faded(theme.pink), "copies_view.filled"_id);
  if (copies.plane_of(copy, End::to).overhangs()) keys.emplace_back(theme.faded(theme.pink), "copies_view.dropped"_id);
  view.canvas.legend(area, keys);

  const double start = copies.event_of(copy).cycle;
  const auto share = float(
      copy.end_cycle > start ? std::clamp((view.selection().cycle - start) / (copy.end_cycle - start), 0.0, 1.0) : 1);
  const Rect from =
      draw_end(view, area.cut_left(area.w * 0.4F).inset(0, em(0.2F)), copies, shown, End::from, theme.orange);
  const Rect to = draw_end(view, area.cut_right(area.w * 0.6F).inset(0, em(0.2F)), copies, shown, End::to,
                           share < 1 ? theme.empty : theme.green);
  Canvas::line({from.right(), from.y}, to.min(), theme.faded(theme.orange));
  Canvas::line(from.max(), {to.x, to.bottom()}, theme.faded(theme.orange));
  if (view.selection().cycle < start) return;
  // It sets out from the gap between the two memories, so that a still picture of its first cycle shows it leaving.
  const float lead = std::clamp((area.x - from.x) / std::max(to.x - from.x, 1.0F), 0.0F, 0.7F);
  const auto between = [way = lead + (1 - lead) * share](float a, float b) { return a + (b - a) * way; };
  const Rect flying{between(from.x, to.x), between(from.y, to.y), between(from.w, to.w), between(from.h, to.h)};
  view.canvas.name(share < 1 ? "copy on its way" : "copy landed", flying);
  if (share < 1) Canvas::fill(flying, (theme.orange & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 190), 2);
}

}  // namespace

void copies_view(const View& view, Rect area) {
  const Side& side = view.simulated();
  const BlockDetail* block = side.trace.detail_of(view.selection().block);
  const Text title("copies_view.title"_id, {{"block", block_name(side, view.selection().block)}});
  if (block == nullptr) return view.explain_no_detail(view.card(area, title), side);
  Copies copies{side, *block};
  for (const AsyncEvent& it : block->operations) {
    if (it.kind != AsyncKind::matrix) copies.all.push_back(&it);
  }
  if (copies.all.empty()) return view.message(view.card(area, title), "copies_view.none"_id);
  std::ranges::stable_sort(copies.all, {}, [&](const AsyncEvent* it) { return copies.event_of(*it).cycle; });

  const size_t shown = copy_on_show(view, copies);
  const AsyncEvent& copy = *copies.all[shown];
  const Rect whole = area;
  std::vector<Picture> pictures{{"list", title, area.cut_left(em(19), gap()),
                                 [&](Rect inside, Rect) { draw_copy_list(view, inside, copies, shown); }}};
  if (copy.map != Event::kNone && block->maps[copy.map].rows() > 1)
    pictures.push_back(
        {"swizzle", "swizzle_view.title"_id, area.cut_bottom(area.h * 0.48F, gap()),
         [&](Rect inside, Rect) { draw_swizzle(view, inside, block->maps[copy.map], copy.shared_address); }});
  pictures.insert(pictures.begin(), {"copy",
                                     {"copies_view.flight"_id, {{"number", shown + 1}, {"count", copies.all.size()}}},
                                     area,
                                     [&](Rect inside, Rect) { draw_flight(view, inside, copies, shown); }});
  view.show(whole, pictures);
}

}  // namespace warploom::ui
