#include "app/marking/roster.h"

#include <algorithm>
#include <set>

#include "app/marking/choice.h"
#include "app/marking/course_sites.h"
#include "app/program/run_program.h"
#include "app/text/encoding.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

bool has_kernel(const HandedFile& file) { return file.text.find("_global__") != std::string::npos; }
bool is_cu(const HandedFile& file) { return lower_case(file.path.extension().string()) == ".cu"; }

// Nobody hands in one of these alone, and a teacher's folder has them.
bool is_paperwork(const os::Path& path) {
  const std::string name = lower_case(path.filename().string());
  const auto endings = {".toml", ".csv", ".xlsx", ".json", ".md", ".html", ".wlt", ".ptx",
                        ".npy",  ".npz", ".bin",  ".dat",  ".sh", ".o",    ".log", ".yml"};
  return name.starts_with("readme") || name == "makefile" || name == "cmakelists.txt" ||
         std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

// "ada.cu.txt" and "ada.pdf" are both Ada's.
os::Path without_endings(const os::Path& path) {
  const os::Path shorter = os::Path(path).replace_extension();
  const bool has_two = lower_case(path.extension().string()) == ".txt" && kind_of_file(shorter) != FileKind::other;
  return has_two || shorter.extension() == ".tar" ? os::Path(shorter).replace_extension() : shorter;
}

bool lies_in(const os::Path& path, const os::Path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

// Sorts one folder's or archive's files into a pile for each student.
class Sorter {
 public:
  explicit Sorter(const std::vector<HandedFile>& files) {
    std::vector<const HandedFile*> rest;
    for (const HandedFile& file : files) {
      if (!add_by_site_name(file)) rest.push_back(&file);
    }
    // Names such as hw_1_20231234_ada.cu look like one student's, but give many kernels.
    const auto has_work = [](const auto& it) { return has_kernel(*it.second) && it.second->archive.empty(); };
    if (piles.size() == 1 && std::ranges::count_if(piles.begin()->second.files, has_work) > 1) {
      for (const auto& [name, file] : piles.begin()->second.files) rest.push_back(file);
      piles.clear();
    }
    is_download_ = !piles.empty();
    for (const HandedFile* file : rest) {
      if (file->kind == FileKind::header) headers_.push_back(file);
      if (has_kernel(*file) && file->kind != FileKind::header) folders_with_kernels_.insert(file->path.parent_path());
    }
    std::erase_if(rest, [&](const HandedFile* file) { return add_as_work(*file); });
    top_ = common_folder_of(files);
    // A folder comes before what is in it, but has a row of its own only if nothing in it has one.
    std::ranges::stable_partition(rest, [](const HandedFile* it) { return it->kind != FileKind::folder; });
    for (const HandedFile* file : rest) add_leftover(*file);
  }

  std::map<os::Path, Pile> piles;
  std::vector<os::Path> strays;

 private:
  bool add_by_site_name(const HandedFile& file) {
    os::Path folder;
    for (const os::Path& part : file.path) {
      const std::optional<SiteName> name = read_site_name(part.string());
      folder /= part;
      if (!name) continue;
      Pile& pile = piles[folder.parent_path() / (name->student + " " + name->id)];
      pile.student = name->student;
      pile.id = name->id;
      const os::Path rest = file.path.lexically_relative(folder);
      pile.files.emplace_back((os::Path(name->file) / rest).lexically_normal(), &file);
      if (rest == "." && !name->file.empty()) pile.files.back().first = name->file;
      return true;
    }
    return false;
  }

  // With no site to say whose it is, each .cu file is a student's, but for a main() beside the file with the kernel.
  bool add_as_work(const HandedFile& file) {
    if (!file.archive.empty()) {
      pile_named(without_endings(file.archive))
          .files.emplace_back(file.path.lexically_relative(file.archive.parent_path()), &file);
      return true;
    }
    const os::Path folder = file.path.parent_path();
    const bool is_driver =
        !folder.empty() && !has_kernel(file) && has_main(file.text) && folders_with_kernels_.contains(folder);
    const bool is_work =
        file.kind == FileKind::notebook || (file.kind == FileKind::source && (has_kernel(file) || is_cu(file)));
    if (!is_work || is_driver) return false;
    Pile& pile = pile_named(without_endings(file.path));
    works_in_[folder] += pile.files.empty();
    pile.files.emplace_back(file.path, &file);
    for (const HandedFile* header : headers_) pile.shared.emplace_back(header->path, header);
    return true;
  }

  // A report or a picture beside a student's work is theirs. Where there is no work, it is all that they handed in.
  void add_leftover(const HandedFile& file) {
    const os::Path below = file.path.lexically_relative(top_);
    if (lies_in(top_, file.path)) return;
    // A folder with several students' work in it is a group's.
    const bool is_in_group = works_in_[file.path.parent_path()] > 1 && file.kind == FileKind::other;
    const bool is_loose = (!below.has_parent_path() || is_in_group) && file.kind != FileKind::folder;
    const os::Path owner = is_loose ? without_endings(file.path) : top_ / *below.begin();
    const auto next = piles.lower_bound(owner);
    const bool has_row = next != piles.end() && lies_in(next->first, owner);
    if (has_row && next->first != owner) return;
    if (!has_row && (is_download_ || is_paperwork(file.path) ||
                     (file.kind == FileKind::header && (is_loose || !has_kernel(file))))) {
      if (file.kind == FileKind::folder) return;
      (file.kind == FileKind::header ? spare_headers_ : strays).push_back(file.path);
    } else if (has_row || file.kind != FileKind::folder || !holds_strays(owner)) {
      pile_named(owner).files.emplace_back(file.path, &file);
    }
  }

  bool holds_strays(const os::Path& folder) const {
    const auto is_inside = [&](const os::Path& it) { return lies_in(it, folder); };
    return std::ranges::any_of(strays, is_inside) || std::ranges::any_of(spare_headers_, is_inside);
  }

  // Zipping a folder puts everything inside one more.
  static os::Path common_folder_of(const std::vector<HandedFile>& files) {
    std::optional<os::Path> top;
    for (const HandedFile& file : files) {
      if (file.kind == FileKind::folder) continue;
      if (!top) top = (file.archive.empty() ? file.path : file.archive).parent_path();
      while (!lies_in(file.path, *top)) top = top->parent_path();
    }
    return top.value_or("");
  }

  Pile& pile_named(const os::Path& name) {
    piles[name].student = name.generic_string();
    return piles[name];
  }

  bool is_download_ = false;
  os::Path top_;
  std::vector<const HandedFile*> headers_;
  std::vector<os::Path> spare_headers_;
  std::map<os::Path, int> works_in_;  // by folder
  std::set<os::Path> folders_with_kernels_;
};

// "ada" for "ada/kernel", if that is the only work in its folder.
std::string student_of(const Pile& pile, const std::map<os::Path, Pile>& all) {
  const os::Path folder = os::Path(pile.student).parent_path();
  if (!pile.id.empty() || folder.empty()) return pile.student;
  const auto is_beside = [&](const auto& other) { return lies_in(other.first, folder); };
  return std::ranges::count_if(all, is_beside) == 1 ? folder.generic_string() : pile.student;
}

std::vector<HandedFile> files_at(const os::Path& path, uint64_t most_bytes) {
  if (std::error_code ignored; is_directory(path, ignored)) return list_folder(path, most_bytes);
  if (kind_of_file(path) == FileKind::archive)
    return list_archive(path.generic_string(), os::read_file(path, most_bytes), most_bytes);
  return {{.path = decode_text(path.filename().string()),
           .kind = kind_of_file(path),
           .text = decode_text(os::read_file(path, most_bytes))}};
}

}  // namespace

void Roster::add(const os::Path& path) {
  const FileKind kind = kind_of_file(path);
  std::error_code ignored;
  const bool is_folder = is_directory(path, ignored);
  if (!is_folder && kind != FileKind::archive && kind != FileKind::notebook) {
    submissions.push_back(read_submission(path));
    return;
  }
  add_class(is_folder || kind == FileKind::archive ? path : path.parent_path(), files_at(path, most_bytes_));
}

void Roster::add_class(const os::Path& top, const std::vector<HandedFile>& files) {
  const Sorter sorter(files);
  if (sorter.piles.empty()) refuse("check.no_submissions"_id, {{"folder", top.string()}});
  for (const auto& [name, pile] : sorter.piles) {
    Submission& submission = submissions.emplace_back(choose_source(pile, wanted_));
    submission.student = student_of(pile, sorter.piles);
    submission.file = (top / submission.file).generic_string();
  }
  for (const os::Path& stray : sorter.strays) strays.push_back((top / stray).generic_string());
}

void Roster::add_one_student(const std::vector<os::Path>& paths) {
  std::vector<HandedFile> files;
  for (const os::Path& path : paths) std::ranges::move(files_at(path, most_bytes_), std::back_inserter(files));
  Pile pile{.student = decode_text(paths.front().stem().string())};
  for (const HandedFile& file : files) pile.files.emplace_back(file.path, &file);
  submissions.push_back(choose_source(pile, wanted_));
}

}  // namespace warploom::app
