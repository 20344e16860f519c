// `warploom export`. Its pictures are drawn by the window's own program, so that this one needs no OpenGL.
#include <algorithm>

#include "app/cli/teaching.h"
#include "app/course/course.h"
#include "app/course/handout.h"
#include "app/files/overwriting.h"
#include "app/site/exporter.h"
#include "app/terminal/terminal.h"
#include "sim/core/text.h"
#include "sim/os/process.h"

namespace warploom::app {
namespace {

constexpr uint64_t kLargestPicture = 64 << 20;
constexpr std::chrono::minutes kLongestShot(30);

class Exporter {
 public:
  Exporter(const Request& request, bool with_pictures)
      : request_(request),
        with_pictures_(with_pictures),
        language_(choose_language(request.language)),
        progress_(request.terminal_language()) {}

  std::string page() {
    if (is_playlist(request_.file)) return page_of(load_playlist(request_.file));
    open(request_.file);
    const Scenario& scenario = lesson_->scenario();
    Handout handout(scenario.titles, scenario.summary, language_);
    if (scenario.steps.empty() || is_trace_file(request_.file) || !request_.run.changes.empty()) {
      add_run(handout);
    } else {
      for (size_t step = 0; step < scenario.steps.size(); ++step) add_step(handout, step);
    }
    return handout.page();
  }

 private:
  std::string page_of(const Playlist& playlist) {
    Handout handout(playlist.title, {}, language_);
    for (const Playlist::Stop& stop : playlist.stops) {
      if (stop.lesson != path_) {
        open(stop.lesson);
        handout.add_heading(lesson_->scenario().titles);
      }
      add_step(handout, stop.step);
    }
    return handout.page();
  }

  void open(const os::Path& path) {
    lesson_.emplace(request_, path_ = path, progress_.get()).use_recorded_code();
    quoted_.clear();
    step_pictures_.reset();
  }

  void shoot(const std::vector<std::string>& options) try {
    std::vector<std::string> command{window_program(), "shot", absolute(path_).string()};
    command.insert(command.end(), {"--alone", "--theme", "light", "--lang", code_of(language_)});
    command.insert(command.end(), options.begin(), options.end());
    if (!request_.model.empty()) command.insert(command.end(), {"--model", request_.model});
    if (request_.run.as_written) command.emplace_back("--as-written");
    if (request_.run.simulation.cold_caches) command.emplace_back("--cold");
    progress_.get()->begin("stage.drawing"_id);
    os::Process window(command, {.progress = progress_.get()});
    window.allow(kLongestShot);
    const os::Process::Ending ending = window.wait();
    if (ending.status > kKernelHasError) refuse("teaching.window_failed"_id, {{"text", trimmed(ending.errors)}});
  } catch (const os::ProcessFailed& failure) {
    refuse("teaching.no_window"_id, {{"problem", failure.message}});
  }

  std::string picture_of(size_t step) {
    if (!with_pictures_) return "";
    if (!step_pictures_) shoot({"--all-steps", "-o", step_pictures_.emplace().path().string()});
    return os::read_file(step_pictures_->path() / fmt::format("{}.png", step + 1), kLargestPicture);
  }

  void add_step(Handout& handout, size_t index) {
    const TourStep& step = lesson_->scenario().steps[index];
    lesson_->cases().quote(step, quoted_);
    const Run run = lesson_->cases().run(step, needs_beneath(names_in(step)));
    handout.add_step(step, run, quoted_, picture_of(index));
  }

  void add_run(Handout& handout) {
    Case wanted{.settings = request_.run.changes};
    wanted.settings.insert(lesson_->opened().settings.begin(), lesson_->opened().settings.end());
    const Run run = lesson_->cases().run(wanted);
    std::vector<std::string> pictures;
    const os::ScratchFolder folder;
    for (const ViewKind view :
         {ViewKind::overview, ViewKind::mapping, ViewKind::memory, ViewKind::timeline, ViewKind::tile}) {
      if (!with_pictures_ || (view == ViewKind::tile && run.tiles() == nullptr)) continue;
      std::vector<std::string> options{"--view", std::string(traits_of(view).name), "-o",
                                       (folder.path() / "view.png").string()};
      for (const auto& [name, value] : run.settings)
        options.insert(options.end(), {"--set", fmt::format("{}={}", name, value.to_string())});
      shoot(options);
      pictures.push_back(os::read_file(folder.path() / "view.png", kLargestPicture));
    }
    handout.add_run(run, pictures);
  }

  const Request& request_;
  bool with_pictures_;
  Language language_;
  TerminalProgress progress_;

  os::Path path_;
  std::optional<OpenLesson> lesson_;
  Quoted quoted_;
  std::optional<os::ScratchFolder> step_pictures_;
};

int export_for_the_web(const Request& request, const ExportWish& wish) {
  std::optional<TerminalProgress> progress(request.terminal_language());
  export_site(wish.files.empty() ? Shelf::of_the_course() : Shelf::of(wish.files), wish.site,
              {request.compiler, wish.precompiles, request.run.simulation.host_threads}, *progress->get());
  progress.reset();
  print(request.say({"site.wrote"_id, {{"folder", wish.site.string()}}}) + '\n');
  return kFine;
}

}  // namespace

int export_command(Request& request, const ExportWish& wish) {
  if (request.output.empty() == wish.site.empty()) refuse("site.html_or_web"_id);
  if (!wish.site.empty()) return export_for_the_web(request, wish);
  if (wish.files.size() != 1) refuse("site.one_file"_id);
  request.file = wish.files.front();
  require_safe_to_write({{request.output, Output::Kind::page}}, {request.file});
  os::write_file(request.output, Exporter(request, wish.with_pictures).page());
  print(request.say({"command.wrote"_id, {{"file", request.output.string()}}}) + '\n');
  return kFine;
}

}  // namespace warploom::app
