// The Lessons dialog: the course in its parts, with its exercises, and how far the user has got.
#include <algorithm>
#include <numeric>

#include "app/ui/kit/prose.h"
#include "app/ui/panels/dialogs.h"
#include "app/ui/views/view.h"

namespace warploom::ui {
namespace {

// One line of the contents. It is one of these three.
struct CourseEntry {
  const app::CoursePart* part = nullptr;
  const app::ListedLesson* lesson = nullptr;
  const app::Exercise* exercise = nullptr;
};
using CourseEntries = std::vector<CourseEntry>;

std::vector<CourseEntries> entries_by_part(const app::Contents& contents) {
  std::vector<CourseEntries> parts;
  auto next = contents.parts.begin();
  for (const app::ListedLesson& lesson : contents.lessons) {
    const app::CoursePart* opened = nullptr;
    while (next != contents.parts.end() && next->first_lesson <= lesson.number) opened = &*next++;
    if (opened != nullptr || parts.empty()) parts.push_back({{.part = opened}});
    parts.back().push_back({.lesson = &lesson});
    for (const app::Exercise& exercise : contents.exercises) {
      if (exercise.lesson == lesson.number) parts.back().push_back({.exercise = &exercise});
    }
  }
  return parts;
}

// The shortest columns that hold all the parts, each of them whole.
std::vector<CourseEntries> in_columns(const std::vector<CourseEntries>& parts, size_t most_columns) {
  for (size_t rows = 1;; ++rows) {
    std::vector<CourseEntries> columns;
    for (const CourseEntries& part : parts) {
      if (columns.empty() || columns.back().size() + part.size() > rows) columns.emplace_back();
      columns.back().insert(columns.back().end(), part.begin(), part.end());
    }
    if (columns.size() <= most_columns) return columns;
  }
}

class CourseDialog {
 public:
  CourseDialog(Canvas& canvas, app::Guide& guide, const app::Studied& studied)
      : canvas_(canvas), theme_(canvas.theme), guide_(guide), studied_(studied) {}

  void draw_entry(const CourseEntry& entry, Rect area) {
    if (entry.part != nullptr)
      canvas_.text(area.inset(em(0.3F), 0).cut_bottom(em(1.6F)), say(entry.part->title), {Face::bold, theme_.blue});
    if (entry.lesson != nullptr) draw_lesson(*entry.lesson, area.inset(0, em(0.1F)));
    if (entry.exercise != nullptr) draw_exercise(*entry.exercise, area.inset(0, em(0.1F)));
  }

  Message tally() const {
    const app::Contents& contents = guide_.contents();
    const auto finished = std::ranges::count_if(contents.lessons, [&](const auto& it) { return has_finished(it); });
    const auto solved =
        std::ranges::count_if(contents.exercises, [&](const auto& it) { return studied_.exercises.contains(it.name); });
    return {"course.tally"_id,
            {{"finished", finished},
             {"lessons", contents.lessons.size()},
             {"solved", solved},
             {"exercises", contents.exercises.size()}}};
  }

  CourseChoice choice;
  std::string about;  // what is under the mouse, in Markdown

 private:
  Text say(const app::Words& words) const { return as_is(words.in(canvas_.language)); }

  bool has_seen(const app::ListedLesson& lesson, size_t step) const {
    const auto seen = studied_.steps.find(lesson.name());
    return seen != studied_.steps.end() && seen->second.contains(int(step) + 1);
  }

  bool has_finished(const app::ListedLesson& lesson) const {
    size_t step = 0;
    while (step < lesson.steps && has_seen(lesson, step)) ++step;
    return step > 0 && step == lesson.steps;
  }

  void draw_lesson(const app::ListedLesson& lesson, Rect area) {
    if (canvas_.button(area, {}, &lesson == guide_.lesson() ? theme_.highlight : theme_.background))
      choice.lesson = &lesson;
    canvas_.name(fmt::format("lesson {}", lesson.number), area);
    if (Canvas::hovered(area))
      about = lesson.problem.empty() ? lesson.summary.in(canvas_.language) : canvas_.say(lesson.problem);
    area = area.inset(em(0.4F), 0);
    canvas_.text(area.cut_left(em(1.3F), em(0.6F)), as_is(std::to_string(lesson.number)),
                 {Face::bold, theme_.dim, Align::right});
    if (has_finished(lesson)) {
      draw_tick(lesson.name(), area);
    } else {
      for (size_t step = lesson.steps; step-- > 0;) {
        const Rect dot = area.cut_right(em(0.32F), em(0.14F)).inset(0, area.h / 2 - em(0.16F));
        Canvas::fill(dot, has_seen(lesson, step) ? theme_.green : mix(theme_.background, theme_.neutral, 0.6F),
                     em(0.16F));
      }
    }
    canvas_.text(area, say(lesson.title));
  }

  void draw_exercise(const app::Exercise& exercise, Rect area) {
    area.cut_left(em(1.9F));
    if (canvas_.button(area, {}, theme_.panel)) choice.exercise = &exercise;
    Canvas::outline(area, theme_.control);
    canvas_.name("exercise " + exercise.name, area);
    if (Canvas::hovered(area)) about = canvas_.say("course.about_exercise"_id);
    area = area.inset(em(0.4F), 0);
    if (studied_.exercises.contains(exercise.name)) draw_tick(exercise.name, area);
    canvas_.text(area, say(exercise.title), {Face::body, theme_.dim});
  }

  void draw_tick(const std::string& name, Rect& area) {
    const Rect place = area.cut_right(em(1.1F));
    Canvas::icon(place, Icon::tick, theme_.green);
    canvas_.name("done " + name, place);
  }

  Canvas& canvas_;
  const Theme& theme_;
  app::Guide& guide_;
  const app::Studied& studied_;
};

}  // namespace

CourseChoice draw_course(Canvas& canvas, app::Guide& guide, const app::Studied& studied) {
  const float margins = em(1.8F);
  const float width = std::min(em(98), ImGui::GetIO().DisplaySize.x - em());
  const auto across = size_t(std::max((width - margins) / em(22.5F), 1.0F));
  const std::vector<CourseEntries> columns = in_columns(entries_by_part(guide.contents()), across);
  const size_t rows = std::accumulate(columns.begin(), columns.end(), size_t{0},
                                      [](size_t most, const CourseEntries& it) { return std::max(most, it.size()); });
  const float row_height = std::round(em(2.1F));
  const std::optional<Rect> inside =
      Canvas::begin_dialog("gallery", width, row_height * float(rows) + margins + em(5.4F));
  if (!inside) return {};

  CourseDialog dialog(canvas, guide, studied);
  Rect area = *inside;
  Rect top = area.cut_top(em(1.9F));
  const Rect bottom = area.cut_bottom(em(2.6F), em(0.6F));
  const bool is_closed = canvas.button_at(Align::right, top, "window.close"_id);
  if (studied != app::Studied()) dialog.choice.forgets = canvas.button_at(Align::right, top, "course.forget"_id);
  canvas.text(top.cut_left(canvas.width_of("menu.lessons"_id, Face::heading), em(1.5F)), "menu.lessons"_id,
              {Face::heading});
  canvas.text(top, dialog.tally(), {Face::body, canvas.theme.dim});
  Canvas::list("lessons", area, rows, row_height, std::nullopt, [&](size_t row, const Rect& line) {
    for (size_t i = 0; i < columns.size(); ++i) {
      if (row < columns[i].size()) dialog.draw_entry(columns[i][row], line.column(float(i), float(across), em(0.9F)));
    }
  });
  Canvas::line(bottom.min(), {bottom.right(), bottom.y}, canvas.theme.control);
  const Prose about(canvas, dialog.about.empty() ? canvas.say("course.point"_id) : dialog.about, bottom.w);
  about.draw(bottom.inset(0, std::max((bottom.h - about.height()) / 2, 0.0F)),
             dialog.about.empty() ? canvas.theme.dim : canvas.theme.text);
  end_dialog(is_closed || dialog.choice.lesson != nullptr || dialog.choice.exercise != nullptr ||
             dialog.choice.forgets);
  return dialog.choice;
}

}  // namespace warploom::ui
