// Why a value is there, as a tree: each write, with the reads that fed it below.
#include "app/debug/wording.h"
#include "app/ui/debugger/debugger.h"

namespace warploom::ui {
namespace {

constexpr size_t kMostSourcesUnfolded = 4;  // at first, for writes below the root

struct Twig {
  std::string path;  // which names it among the folded
  int depth = 0;
  const debug::History* history = nullptr;  // null for a remark
  const debug::Writing* writing = nullptr;
  Message remark;
  bool is_open = false;
  size_t parent = 0;
};

// At first the latest write is open, and below it the way to the inputs as far as that stays narrow.
class Pruner {
 public:
  explicit Pruner(const std::set<std::string>& toggled) : toggled_(toggled) {}

  void add(const debug::History& history, const std::string& path, int depth, size_t parent, size_t breadth) {
    if (history.writes.empty())
      twigs.push_back({path, depth, &history, nullptr, debug::describe_start(history), false, parent});
    for (const debug::Writing& writing : history.writes) {
      const std::string own = fmt::format("{}/{}", path, &writing - history.writes.data());
      const size_t wider = breadth * std::max<size_t>(writing.from.size(), 1);
      const bool opens = &writing == &history.writes.back() &&
                         (depth == 0 || writing.from.size() == 1 || wider <= kMostSourcesUnfolded);
      const size_t index = twigs.size();
      twigs.push_back({own, depth, &history, &writing, {}, opens != toggled_.contains(own), parent});
      if (!twigs.back().is_open) continue;
      for (const debug::History& source : writing.from)
        add(source, fmt::format("{}/{}", own, &source - writing.from.data()), depth + 1, index, wider);
      if (const Message remark = debug::describe_sources(writing); !remark.empty())
        twigs.push_back({"", depth + 1, nullptr, nullptr, remark, false, index});
    }
  }

  std::vector<Twig> twigs;

 private:
  const std::set<std::string>& toggled_;
};

void go_to_writing(const View& view, const debug::Writing& writing) {
  view.choices.view = ViewKind::debug;
  if (view.choices.source_tab != SourceTab::edit) view.choices.source_tab = SourceTab::cuda;
  if (writing.thread >= 0) return view.session.debugging().go_to(writing);
  view.explorer.select_tile(writing.block, 0);
  view.explorer.select_tile_line(writing.line, writing.stop);
}

void draw_twig(const View& view, Rect row, const Twig& twig) {
  const Side& side = *view.explorer.run().main.simulated;
  if (twig.history == nullptr)
    return view.canvas.text(row.inset(em(0.2F), 0), twig.remark, {Face::small, view.theme.dim});
  const Rect handle = row.cut_left(em(1.1F));
  if (twig.writing != nullptr && twig.writing->thread >= 0) {
    Canvas::icon(handle, twig.is_open ? Icon::down : Icon::forward, view.theme.dim);
    view.canvas.name("fold " + twig.path, handle);
    if (Canvas::clicked(handle) && view.choices.toggled.erase(twig.path) == 0) view.choices.toggled.insert(twig.path);
  } else {
    Canvas::fill({handle.centre().x - em(0.2F), handle.centre().y - em(0.2F), em(0.4F), em(0.4F)},
                 twig.history->start == debug::History::Start::unwritten ? view.theme.red : view.theme.green, em(0.2F));
  }
  const bool is_cut = twig.history->start == debug::History::Start::unexplored;
  if ((twig.writing != nullptr || is_cut) && Canvas::hovered(row)) {
    Canvas::fill(row, view.theme.control, 3);
    view.canvas.tooltip(is_cut ? "why.click"_id : "why.go_there"_id);
    if (Canvas::clicked(row))
      is_cut ? view.session.debugging().ask(twig.history->question) : go_to_writing(view, *twig.writing);
  }
  const debug::Datum& value = twig.history->writes.size() > 1 ? twig.writing->value : twig.history->value;
  const Text equation("debug.equals"_id, {{"name", twig.history->element}, {"value", debug::describe_value(value)}});
  const Message note =
      twig.writing != nullptr ? debug::describe_writing(*twig.writing, side.trace.shape, side.code->file) : twig.remark;
  view.canvas.name(view.canvas.say(equation) + ": " + view.canvas.say(note), row);
  view.canvas.text(row.cut_left(view.canvas.width_of(equation, Face::small_mono) + 1, em(0.7F)), equation,
                   {Face::small_mono});
  view.canvas.text(row, note, {Face::small, view.theme.dim});
}

}  // namespace

void draw_history(const View& view, const Rect& area, const debug::History& history) {
  app::Debugging& debugging = view.session.debugging();
  Rect beside;
  Rect inside = view.card(area, {"why.title"_id, {{"element", history.element}}}, {}, &beside);
  if (view.canvas.button_at(Align::right, beside, "window.close"_id)) {
    debugging.drop_question();
    view.choices.element.reset();
  }
  if (std::exchange(view.choices.toggled_in, history.question) != history.question) view.choices.toggled.clear();
  if (history.earlier_writes > 0)
    view.canvas.caption(inside, {"why.earlier_writes"_id, {{"count", history.earlier_writes}}},
                        {Face::small, view.theme.dim});
  Pruner pruner(view.choices.toggled);
  pruner.add(history, "", 0, 0, 1);
  const std::vector<Twig>& twigs = pruner.twigs;
  const float height = em(1.3F);
  const float indent =
      std::clamp(inside.w * 0.28F / float(std::ranges::max(twigs, {}, &Twig::depth).depth + 1), em(0.15F), em(1.1F));
  const size_t latest = std::max<size_t>(history.writes.size(), 1) - 1;
  Canvas::list("history", inside, twigs.size(), height,
               view.choices.toggled.empty() ? std::optional(latest) : std::nullopt, [&](size_t index, Rect row) {
                 const Twig& twig = twigs[index];
                 row.cut_left(indent * float(twig.depth));
                 if (twig.depth > 0) {
                   const ImVec2 elbow{row.x - indent + em(0.55F), row.centre().y};
                   Canvas::line({elbow.x, row.y - height * float(index - twig.parent - 1) - em(0.2F)}, elbow,
                                view.theme.neutral);
                   Canvas::line(elbow, {row.x + em(0.2F), elbow.y}, view.theme.neutral);
                 }
                 draw_twig(view, row, twig);
               });
}

}  // namespace warploom::ui
