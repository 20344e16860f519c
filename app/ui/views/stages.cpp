#include "app/ui/views/stages.h"

namespace warploom::ui {
namespace {

using analysis::Pipeline;

// Beyond this many, the rows of the stages would leave no room for the warps.
constexpr size_t kMostStages = 8;

struct StageRow {
  const View& view;
  Rect area;
  const std::function<float(double)>& x_of;

  void draw(const std::vector<Pipeline::Stretch>& stretches, Colour colour, MessageId words) const {
    const Pipeline::Stretch* pointed_at = nullptr;
    for (const Pipeline::Stretch& it : stretches) {
      const Rect bar{x_of(it.start), area.y, std::max(x_of(it.end) - x_of(it.start) - 1, 1.0F), area.h};
      Canvas::fill(bar, colour);
      if (Canvas::hovered(bar)) pointed_at = &it;
    }
    if (pointed_at == nullptr) return;
    view.canvas.tooltip({words, {{"warp", pointed_at->warp}, {"start", pointed_at->start}, {"end", pointed_at->end}}});
    if (Canvas::clicked(area)) view.explorer.select_event({pointed_at->warp, pointed_at->event});
  }
};

}  // namespace

Colour colour_of(const Theme& theme, const Span& span) {
  switch (span.awaited) {
    case Awaited::nothing: return theme.of(span.stall);
    case Awaited::copy: return mix(theme.panel, theme.pink, 0.6F);
    case Awaited::product: return mix(theme.blue, theme.text, 0.6F);
    default: return mix(theme.panel, theme.red, 0.5F);
  }
}

MessageId words_for(const Span& span) {
  constexpr std::array<MessageId, kAwaitedCount> kWords{{{},
                                                         "stages_view.for_copy"_id,
                                                         "stages_view.for_product"_id,
                                                         "stages_view.for_mbarrier"_id,
                                                         "stages_view.for_flag"_id,
                                                         "stages_view.for_lock"_id,
                                                         "stages_view.for_cluster"_id}};
  return span.awaited == Awaited::nothing ? words_for(span.stall) : kWords[size_t(span.awaited)];
}

size_t rows_of(const Pipeline& pipeline) {
  return std::min(pipeline.stages.size(), kMostStages) + !pipeline.other_copies.empty() + !pipeline.products.empty();
}

std::vector<Canvas::Key> keys_of(const Theme& theme, const Pipeline& pipeline) {
  if (pipeline.stages.empty()) return {};
  return {{theme.pink, "stages_view.filling"_id}, {theme.blue, "stages_view.in_use"_id}};
}

void draw_stages(const View& view, const Rect& labels, const Rect& area, const Pipeline& pipeline,
                 const std::function<float(double)>& x_of) {
  float index = 0;
  const auto next_row = [&](const Message& label) {
    const Rect row = area.row(index++, float(rows_of(pipeline))).inset(0, 1);
    view.canvas.text({labels.x, row.y, labels.w, row.h}, label, {Face::small_mono});
    view.canvas.name(label.english(), row);
    return StageRow{view, row, x_of};
  };
  for (size_t i = 0; i < std::min(pipeline.stages.size(), kMostStages); ++i) {
    const StageRow row = next_row({"stages_view.stage"_id, {{"number", i}}});
    row.draw(pipeline.stages[i].in_use, view.theme.blue, "stages_view.used"_id);
    row.draw(pipeline.stages[i].filling, view.theme.pink, "stages_view.copied"_id);
  }
  if (!pipeline.other_copies.empty())
    next_row("stages_view.copies"_id).draw(pipeline.other_copies, view.theme.pink, "stages_view.copied"_id);
  if (!pipeline.products.empty())
    next_row("stages_view.products"_id)
        .draw(pipeline.products, mix(view.theme.blue, view.theme.text, 0.6F), "stages_view.multiplied"_id);
}

}  // namespace warploom::ui
