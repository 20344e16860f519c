#include "app/site/shelf.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "app/course/contents.h"
#include "app/files/scenario_file.h"
#include "app/files/trace_file.h"
#include "app/installed/fonts.h"
#include "app/marking/task.h"
#include "app/scenario/table.h"
#include "sim/os/surroundings.h"

namespace warploom::app {
namespace {

std::set<os::Path> files_under(const os::Path& folder) {
  std::set<os::Path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.insert(entry.path());
  }
  return files;
}

void put(Shelf& shelf, const os::Path& name, const os::Path& file) {
  const std::string bytes = os::read_file(file, kLargestTrace);
  const std::string path = name.lexically_normal().generic_string();
  if (path.starts_with("..") || shelf.files.try_emplace(path, bytes).first->second != bytes)
    refuse("site.file_outside"_id, {{"file", file.string()}});
}

void put_our_folder(Shelf& shelf, const char* folder) {
  for (const os::Path& file : files_under(os::data_folder() / folder))
    put(shelf, file.lexically_relative(os::data_folder()), file);
}

Shelf what_every_site_has() {
  Shelf shelf;
  put_our_folder(shelf, "assets/gpus");
  put_our_folder(shelf, "shaders");
  for (const char* name : {"Ubuntu-R.ttf", "Ubuntu-B.ttf", "SourceCodePro-Regular.ttf"}) {
    if (const std::optional<os::Path> font = find_font({name})) put(shelf, os::Path("fonts") / name, *font);
  }
  return shelf;
}

// Recordings and the traces of whole programs come with their lessons, so they are not listed for themselves.
std::vector<os::Path> showable_in(const os::Path& folder) {
  std::set<os::Path> files = files_under(folder);
  for (const os::Path& file : std::set(files)) {
    if (file.extension() != ".toml") continue;
    files.erase(recording_path(file));
    files.erase(file.parent_path() / load_scenario(file)->program);
  }
  std::vector<os::Path> showable;
  std::ranges::copy_if(files, std::back_inserter(showable), [](const os::Path& it) {
    return it.extension() == ".toml" || is_trace_file(it) || is_playlist(it);
  });
  if (showable.empty()) refuse("teaching.no_lessons"_id, {{"folder", folder.string()}});
  return showable;
}

// Each file gets a folder of its own in scenarios/. That is its name in links, and in the visitor's progress.
class Shelver {
 public:
  // Returns its path from scenarios/.
  std::string add(const os::Path& file) {
    if (!exists(file)) refuse("desktop.no_file"_id, {{"file", file.string()}});
    const auto [known, is_new] = places_.try_emplace(canonical(file));
    if (!is_new) return known->second;
    std::string name = file.stem().string();
    for (int number = 2; !names_.insert(name).second; ++number)
      name = fmt::format("{}-{}", file.stem().string(), number);
    const os::Path folder = os::Path("scenarios") / name;
    known->second = name + "/" + file.filename().string();
    is_playlist(file) ? add_playlist(file, folder) : add_shown(file, folder);
    // A playlist cannot be gone on to from a lesson's end, so they come first.
    listed_.insert(is_playlist(file) ? listed_.begin() + playlists_++ : listed_.end(), app::quoted(known->second));
    return known->second;
  }

  Shelf finish() {
    shelf_.files["assets/course.toml"] = fmt::format("lessons = [{}]\n", fmt::join(listed_, ", "));
    return std::move(shelf_);
  }

 private:
  void add_playlist(const os::Path& file, const os::Path& folder) {
    const Playlist playlist = load_playlist(file);
    std::string text =
        fmt::format("format = 1\ntitle = {{ en = {}, zh = {} }}\n", app::quoted(playlist.title.in(Language::english)),
                    app::quoted(playlist.title.in(Language::chinese)));
    for (const Playlist::Stop& stop : playlist.stops)
      text +=
          fmt::format("[[play]]\nlesson = {}\nsteps = [{}]\n", app::quoted("../" + add(stop.lesson)), stop.step + 1);
    shelf_.files[(folder / file.filename()).generic_string()] = text;
  }

  void add_shown(const os::Path& file, const os::Path& folder) {
    if (!is_trace_file(file) && file.extension() != ".toml") refuse("site.not_showable"_id, {{"file", file.string()}});
    const auto put_beside = [&](const os::Path& name) { put(shelf_, folder / name, file.parent_path() / name); };
    put_beside(file.filename());
    shelf_.shown.push_back(file);
    if (is_trace_file(file)) return;
    const std::shared_ptr<const Scenario> scenario = load_scenario(file);
    for (const auto& [name, text] : scenario->files) put_beside(name);
    const std::string own_model = scenario->model.ends_with(".toml") ? scenario->model : "";
    for (const std::string& name : {scenario->program, rules_of(*scenario).starter, own_model}) {
      if (!name.empty()) put_beside(name);
    }
    if (exists(recording_path(file))) put_beside(recording_path(file).filename());
  }

  Shelf shelf_ = what_every_site_has();
  std::map<os::Path, std::string> places_;
  std::set<std::string> names_;
  std::vector<std::string> listed_;
  int playlists_ = 0;
};

}  // namespace

Shelf Shelf::of_the_course() {
  Shelf shelf = what_every_site_has();
  put(shelf, "assets/course.toml", os::data_folder() / "assets/course.toml");
  put_our_folder(shelf, "scenarios");
  const Contents contents = bundled_contents();
  for (const ListedLesson& lesson : contents.lessons) shelf.shown.push_back(lesson.path);
  for (const Exercise& exercise : contents.exercises) shelf.shown.push_back(exercise.task);
  return shelf;
}

Shelf Shelf::of(const std::vector<os::Path>& chosen) {
  Shelver shelver;
  for (const os::Path& path : chosen) {
    for (const os::Path& file : is_directory(path) ? showable_in(path) : std::vector{path}) shelver.add(file);
  }
  return shelver.finish();
}

}  // namespace warploom::app
