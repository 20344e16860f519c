// The blocks of one cluster, the SMs that they are on, and what the selected one does in the others' shared memory.
#include "sim/analysis/cluster.h"
#include "app/ui/views/view.h"

namespace warploom::ui {
namespace {

// From the bottom of one block to the bottom of another, with its head at the second.
void draw_arc(const Rect& from, const Rect& to, float side, float depth, Colour colour) {
  const ImVec2 start{from.centre().x + side, from.bottom()};
  const ImVec2 end{to.centre().x + side, to.bottom() + em(0.45F)};
  ImDrawList& drawing = *ImGui::GetWindowDrawList();
  drawing.AddBezierCubic(start, {start.x, start.y + depth}, {end.x, start.y + depth}, end, colour, em(0.12F));
  drawing.AddTriangleFilled({end.x, to.bottom()}, {end.x + em(0.28F), end.y}, {end.x - em(0.28F), end.y}, colour);
}

}  // namespace

void draw_cluster(const View& view, Rect area, const Side& side) {
  const LaunchShape& shape = side.trace.shape;
  const uint64_t own = view.selection().block;
  const std::vector<analysis::PeerTraffic> traffic =
      analysis::traffic_with_peers(*view.simulated().kernel(), view.simulated().trace, own);
  analysis::PeerTraffic all;
  for (const analysis::PeerTraffic& it : traffic) all = {all.read + it.read, all.written + it.written};
  std::vector<Canvas::Key> keys;
  if (all.read > 0)
    keys.emplace_back(view.theme.orange, Text("cluster_view.reads"_id, {{"bytes", in_bytes(double(all.read))}}));
  if (all.written > 0)
    keys.emplace_back(view.theme.pink, Text("cluster_view.writes"_id, {{"bytes", in_bytes(double(all.written))}}));
  view.canvas.legend(area, keys);
  const Rect row = area.cut_top(em(2.4F));
  const auto box_of = [&](int rank) { return row.column(float(rank), float(shape.cluster_size()), em(0.4F)); };
  for (int rank = 0; rank < shape.cluster_size(); ++rank) {
    const uint64_t block = shape.peer_of(own, rank);
    const WarpRun* run = side.trace.run_of(block, 0);
    const Rect box = box_of(rank);
    Canvas::fill(box, view.theme.faded(view.colour_of_block(side, block)), 3);
    if (block == own) view.canvas.mark_selected(box);
    view.canvas.name(fmt::format("rank {}", rank), box);
    view.canvas.text(box.row(0, 2), box.w > em(6) ? Text(block_name(side, block)) : as_is(std::to_string(block)),
                     {Face::small, 0, Align::centre});
    if (run != nullptr && box.w > em(3.2F))
      view.canvas.text(box.row(1, 2), as_is(fmt::format("SM {}", run->sm)), {Face::small, 0, Align::centre});
    const analysis::PeerTraffic moved = traffic.empty() ? analysis::PeerTraffic() : traffic[rank];
    const float depth =
        area.h * (0.6F + 0.6F * float(std::abs(rank - shape.rank_of(own))) / float(shape.cluster_size()));
    if (moved.read > 0) draw_arc(box, box_of(shape.rank_of(own)), -em(0.5F), depth * 0.8F, view.theme.orange);
    if (moved.written > 0) draw_arc(box_of(shape.rank_of(own)), box, em(0.5F), depth, view.theme.pink);
    if (!Canvas::hovered(box)) continue;
    const Message place("cluster_view.rank"_id, {{"block", block_name(side, block)}, {"rank", rank}});
    const Message use("cluster_view.peer"_id, {{"read", moved.read}, {"written", moved.written}});
    view.canvas.tooltip(block == own || traffic.empty() ? place : sentences({place, use}));
    if (Canvas::clicked(box)) view.explorer.select_warp(block, 0);
  }
}

}  // namespace warploom::ui
