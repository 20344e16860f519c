// The window as a web page. index.html has fetched this program and the first bundle, and page.js serves it.
#include <nlohmann/json.hpp>

#include "app/run/figures.h"
#include "app/web/link.h"
#include "app/web/site_files.h"
#include "gpu/compile/remote.h"
#include "sim/os/browser.h"

namespace warploom::ui {

extern "C" {
void js_restore_settings(const char* folder);
bool js_keep_settings(const char* folder);
char* js_take_link();
void js_show_link(const char* json);
void js_run(void (*tick)(), const char* (*describe)());
void js_has_drawn();
}

namespace {

using Json = nlohmann::json;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr int kFramesToSettle = 3;                // lists scroll and popups size themselves a frame late
constexpr auto kBetweenFramesOfProgress = 100ms;  // since drawing takes its time from the work
constexpr auto kBetweenChores = 400ms;
constexpr uint64_t kLargestFile = 512 << 20;
constexpr uint64_t kMemoryOfAPage = uint64_t{2} << 30;

app::Session::Setup setup_for_a_page() {
  app::Session::Setup setup{.most_trace_bytes = kLargestFile, .recovery_folder = os::settings_folder() / "unsaved"};
  setup.run.limits.machine_bytes = kMemoryOfAPage;
  setup.run.simulation.checked_instructions = launch::kUsualCheckedInstructions;
  return setup;
}

class Page {
 public:
  Page() : gui_(window_, setup_for_a_page(), {}) {
    try {
      gui_.preferences = saved_ = app::load_preferences(app::preferences_path());
    } catch (const InputError& error) {
      give_up_settings(error.message);
    }
    follow_link();
    gui_.offer_recovery();
    look_for_a_server();
  }

  // At each of the screen's frames.
  void tick() {
    follow_link();
    if (Window::wait(0) || Window::has_input_queued()) frames_left_ = kFramesToSettle;
    const bool is_only_waiting = gui_.session.progress() != nullptr && Clock::now() < next_frame_;
    if (frames_left_ > 0 || (gui_.is_lively() && !is_only_waiting)) draw();
    if (Clock::now() > next_chores_) do_chores();
  }

  // For tests, which cannot read a canvas: what is on show, and where to click.
  Json describe() {
    const app::Session& session = gui_.session;
    Json all{{"settled", frames_left_ == 0 && !gui_.is_lively() && !Window::has_input_queued() && !awaited_link_},
             {"file", session.document().path.filename()},
             {"step", gui_.guide.place().first + 1},
             {"steps", gui_.guide.place().second},
             {"problem", session.problem().english()},
             {"notice", gui_.notice.english()},
             {"words", words_}};
    for (const auto& [name, it] : gui_.canvas.landmarks) all["landmarks"][name] = {it.x, it.y, it.w, it.h};
    if (const auto& run = session.outcome().run) {
      for (const auto& [name, value] : run->settings) all["settings"][name] = value.real;
      for (const auto& [name, value] : figures_of(*run)) all["figures"][name] = value.real;
    }
    // Words are gathered only once someone has asked.
    if (!gui_.canvas.on_drawn) frames_left_ = kFramesToSettle;
    gui_.canvas.on_drawn = [this](const Text& text, Face) { words_.push_back(gui_.canvas.say(text)); };
    return all;
  }

 private:
  void draw() {
    const bool was_lively = gui_.is_lively();
    words_.clear();
    gui_.frame();
    if (awaited_link_ && (gui_.session.outcome().run || gui_.session.progress() == nullptr)) {
      const Link link = *std::exchange(awaited_link_, std::nullopt);
      if (gui_.session.outcome().run) noting_refusal([&] { take_linked_settings(gui_, link); });
    }
    frames_left_ = was_lively != gui_.is_lively() ? kFramesToSettle : std::max(frames_left_ - 1, 0);
    next_frame_ = Clock::now() + kBetweenFramesOfProgress;
    if (!awaited_link_) js_has_drawn();
  }

  void look_for_a_server() {
    looking_.do_next([this] {
      if (!gpu::page_has_a_server()) gui_.editor_notice = "site.needs_server"_id;
      Window::wake();
    });
  }

  void follow_link() {
    const Json link = Json::parse(os::text_from_script(js_take_link()));
    if (link.is_null()) return;
    gui_.leave_file([this, wanted = link.get<Link>()] {
      awaited_link_ = wanted;
      open_linked_step(gui_, wanted);
    });
    if (link.contains("lang")) gui_.preferences.language = link["lang"];
    frames_left_ = kFramesToSettle;
  }

  void do_chores() {
    next_chores_ = Clock::now() + kBetweenChores;
    gui_.keep_edits();
    if (!awaited_link_ && !gui_.is_lively())
      noting_refusal([&] { js_show_link(Json(link_to_what_is_shown(gui_)).dump().c_str()); });
    if (!keeps_settings_) return;
    gui_.preferences.recent.clear();  // files that were dropped are gone at the next visit
    if (std::exchange(saved_, gui_.preferences) != gui_.preferences)
      app::save_preferences(app::preferences_path(), saved_);
    if (!js_keep_settings(os::settings_folder().c_str())) give_up_settings("site.no_storage"_id);
  }

  void give_up_settings(const Message& reason) {
    gui_.notice = {"desktop.settings_not_kept"_id, {{"problem", reason}}};
    keeps_settings_ = false;
    frames_left_ = kFramesToSettle;
  }

  void noting_refusal(const std::function<void()>& action) {
    try {
      action();
    } catch (const InputError& error) {
      gui_.notice = error.message;
    }
  }

  Window window_{0, 0, false};
  Gui gui_;
  os::Sideline looking_;
  app::Preferences saved_;
  bool keeps_settings_ = true;
  std::optional<Link> awaited_link_;  // whose step is not yet on show
  int frames_left_ = kFramesToSettle;
  Clock::time_point next_frame_;
  Clock::time_point next_chores_;
  std::vector<std::string> words_;
};

}  // namespace
}  // namespace warploom::ui

// The page goes on after this has returned.
// NOLINTNEXTLINE(bugprone-exception-escape): index.html catches it, and says that the page could not be loaded
int main() {
  using namespace warploom;
  static app::SiteFiles site;
  site.add(app::Bundle::unpack(os::read_file(app::kFirstBundle, ui::kLargestFile)));
  os::before_reading([](const os::Path& path) { site.bring(path); });
  ui::js_restore_settings(os::settings_folder().c_str());
  static ui::Page page;
  static std::string description;
  ui::js_run([] { page.tick(); },
             [] {
               description = page.describe().dump(-1, ' ', false, ui::Json::error_handler_t::replace);
               return description.c_str();
             });
}
