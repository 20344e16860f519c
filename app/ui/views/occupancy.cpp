// How many warps an SM can hold, what limits that, and how it would change.
#include "app/run/sentences.h"
#include "app/ui/views/view.h"
#include "sim/core/text.h"
#include "sim/device/fit.h"
#include "sim/trace/reporter.h"

namespace warploom::ui {
namespace {

struct Curve {
  const char* name;
  MessageId title;
  int BlockNeeds::* need;
  int step;
  int most;
};

void draw_curve(const View& view, Rect area, const Curve& curve, const BlockNeeds& needs) {
  const Theme& theme = view.theme;
  const Profile& gpu = view.explorer.run().gpu;
  const auto occupancy_at = [&](int value) {
    BlockNeeds changed = needs;
    changed.*curve.need = value;
    return occupancy_of(gpu, changed);
  };
  const Rect scale = area.cut_left(em(2.6F));
  const Rect ticks = area.cut_bottom(em(1.3F));
  area = area.inset(0, em(0.4F));
  const auto point = [&](int value, double share) {
    return ImVec2(area.x + area.w * float(value) / float(curve.most), area.bottom() - area.h * float(share));
  };
  for (int part = 0; part <= 4; ++part) {
    const int value = curve.most * part / 4;
    if (part % 2 == 0) {
      Canvas::line(point(0, part / 4.0), point(curve.most, part / 4.0), theme.control);
      view.canvas.text({scale.x, point(0, part / 4.0).y - em(0.5F), scale.w - 6, em()},
                       as_is(fmt::format("{}%", 25 * part)), {Face::small, theme.dim, Align::right});
    }
    const Align align = part == 0 ? Align::left : part == 4 ? Align::right : Align::centre;
    view.canvas.text({point(value, 0).x - em(2.5F) * float(align), ticks.y, em(5), ticks.h}, as_is(with_commas(value)),
                     {Face::small, theme.dim, align});
  }
  for (int value = curve.step; value <= curve.most; value += curve.step) {
    const double share = occupancy_at(value).possible;
    Canvas::line(point(value - curve.step, share), point(value, share), theme.blue, 2);
    if (value + curve.step <= curve.most)
      Canvas::line(point(value, share), point(value, occupancy_at(value + curve.step).possible), theme.blue, 2);
  }
  ImGui::GetWindowDrawList()->AddCircleFilled(point(needs.*curve.need, occupancy_at(needs.*curve.need).possible),
                                              em(0.33F), theme.selection);
  if (!Canvas::hovered(area)) return;
  const int value =
      std::clamp(round_up(int((ImGui::GetMousePos().x - area.x) / area.w * float(curve.most)), curve.step), curve.step,
                 curve.most);
  const Occupancy there = occupancy_at(value);
  view.canvas.tooltip({"occupancy_view.point"_id,
                       {{"value", value},
                        {"blocks", there.blocks_per_sm},
                        {"percent", 100 * there.possible},
                        {"limiter", words_for(there.limiter)}}});
}

std::vector<Canvas::Key> keys_of_curves(const View& view) {
  return {{view.theme.selection, "occupancy_view.this_launch"_id}, {view.theme.blue, "occupancy_view.curve"_id}};
}

Message summarise_occupancy(const View& view) {
  const Side& side = view.simulated();
  const Side* measured = view.measured();
  Message text("occupancy_view.summary"_id, {{"occupancy", app::describe_occupancy(side.trace)}});
  if (measured == nullptr || !measured->trace.occupancy || measured->code->architecture != side.code->architecture)
    return text;
  return sentences({text,
                    {"occupancy_view.driver"_id,
                     {{"gpu", measured->trace.device}, {"blocks", measured->trace.occupancy->blocks_per_sm}}}});
}

}  // namespace

void occupancy_view(const View& view, Rect area) {
  const Side& side = view.simulated();
  const Profile& gpu = view.explorer.run().gpu;
  const BlockNeeds needs =
      needs_of(*side.kernel(), side.trace.shape, side.trace.occupancy.value_or(Occupancy{}).carveout);
  const std::array curves{
      Curve{"threads", "occupancy_view.threads"_id, &BlockNeeds::threads, kWarpSize, kMostThreadsInBlock},
      Curve{"registers", "occupancy_view.registers"_id, &BlockNeeds::registers, 8, 256},
      Curve{"shared", "occupancy_view.shared_bytes"_id, &BlockNeeds::shared_bytes, 1024, gpu.shared_bytes_per_block}};
  const Rect whole = area;
  if (!view.is_presenting) {
    Rect inside = view.card(area.cut_top(em(6.6F), gap()), {"occupancy_view.title"_id, {{"gpu", gpu.name}}});
    view.canvas.legend(inside, keys_of_curves(view));
    view.canvas.paragraph(inside, summarise_occupancy(view));
  }
  std::vector<Picture> pictures;
  pictures.reserve(curves.size());
  for (const Curve& curve : curves) {
    pictures.push_back(
        {curve.name, curve.title, area.row(float(pictures.size()), curves.size(), gap()), [&](Rect inside, Rect) {
           if (view.is_presenting) view.canvas.caption(inside, summarise_occupancy(view));
           if (view.is_presenting) view.canvas.legend(inside, keys_of_curves(view));
           draw_curve(view, inside, curve, needs);
         }});
  }
  view.show(whole, pictures);
}

}  // namespace warploom::ui
