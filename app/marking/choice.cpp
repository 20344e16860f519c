#include "app/marking/choice.h"

#include <algorithm>

#include "app/marking/course_sites.h"
#include "app/marking/notebook.h"
#include "app/program/run_program.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr size_t kMostOwnFiles = 256;
constexpr size_t kMostNamesListed = 6;

struct OwnFile {
  os::Path name;
  std::string text;
  const HandedFile* from;
};

// Sites put numbers after a name, and underscores or plus signs for its spaces. Windows minds no case.
std::string loosely(const os::Path& path) {
  std::string name = lower_case(without_copy_number(path.filename().string()));
  if (name.ends_with(".txt") && os::Path(name).stem().has_extension()) name.resize(name.size() - 4);
  std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '+'; }, '_');
  return name;
}

// So that kernel-10.cu comes after kernel-9.cu, and that after kernel.cu.
auto order_of(const OwnFile& file) {
  return std::tuple(loosely(file.name), file.name.filename().string().size(), file.name);
}

// Whether the name stands between a __global__ and the next opening brace.
bool defines_kernel(const std::string& text, const std::string& kernel) {
  const std::string code = only_code(text);
  for (size_t at = code.find("_global__"); at != std::string::npos; at = code.find("_global__", at + 1)) {
    const size_t end = code.find_first_of("{;", at);
    if (end == std::string::npos) return false;
    if (code[end] == '{' && std::string_view(code).substr(at, end - at).find(kernel) != std::string_view::npos)
      return true;
    at = end;
  }
  return false;
}

std::string few_names(std::vector<std::string> names) {
  if (names.size() > kMostNamesListed) {
    names.resize(kMostNamesListed);
    names.emplace_back("…");
  }
  return listed(names);
}

class Chooser {
 public:
  Chooser(const Pile& pile, const SourceWanted& wanted) : pile_(pile), wanted_(wanted) {
    for (const auto& [name, file] : pile.files) take(name, *file);
    std::ranges::stable_sort(own_, {}, order_of);
  }

  Submission choose() const {
    std::vector<Candidate> candidates;
    candidates.reserve(own_.size());
    for (const OwnFile& file : own_) candidates.push_back(candidate_of(file));
    std::ranges::stable_sort(candidates, {}, &Candidate::merits);
    const bool has_work = !candidates.empty() && candidates.back().has_a_kernel;
    // An empty or broken .cu file is best explained by the compiler, unless something could not be read.
    if (!has_work && (candidates.empty() || !problem_.empty() || !candidates.back().is_cu)) return nothing_to_mark();
    const Candidate& best = candidates.back();
    Submission submission{pile_.student, pile_.id, best.file->from->path.generic_string(),
                          best.file->name.generic_string(), best.files};
    std::vector<std::string> others;
    for (const Candidate& it : candidates) {
      if (it.has_the_kernel && !best.files.contains(it.file->name.generic_string()))
        others.push_back(it.file->name.generic_string());
    }
    if (!others.empty())
      submission.note = {"roster.chosen"_id, {{"file", submission.source}, {"others", few_names(others)}}};
    return submission;
  }

 private:
  struct Candidate {
    const OwnFile* file;
    std::map<std::string, std::string> files;  // with what it includes
    bool has_the_kernel = false;
    bool has_a_kernel = false;
    bool is_own_work = false;
    bool is_cu = false;

    // A file that includes the one with the kernel may also define what that needs.
    std::tuple<bool, bool, bool, ptrdiff_t, bool> merits() const {
      const auto sources = std::ranges::count_if(files, [](const auto& it) { return !is_header(it.first); });
      return {has_the_kernel, has_a_kernel, is_own_work, sources, is_cu};
    }
  };

  void take(const os::Path& name, const HandedFile& file) try {
    is_unreadable_ |= file.is_unreadable;
    if (!file.problem.empty()) refuse(file.problem);
    if (file.kind == FileKind::source || file.kind == FileKind::header) own_.push_back({name, file.text, &file});
    if (file.kind == FileKind::notebook) {
      for (auto& [cell, text] : sources_in_notebook(name.generic_string(), file.text)) {
        if (text.size() <= kLargestSubmission)
          own_.push_back({name / os::Path(cell).filename(), std::move(text), &file});
      }
    }
    if (own_.size() > kMostOwnFiles) {
      own_.resize(kMostOwnFiles);
      refuse("roster.many_files"_id, {{"most", kMostOwnFiles}});
    }
  } catch (const InputError& error) {
    if (problem_.empty()) problem_ = error.message;
  }

  const std::string* text_of_header(const os::Path& path) const {
    if (const auto exact = std::ranges::find(own_, path, &OwnFile::name); exact != own_.end()) return &exact->text;
    for (const auto& [name, file] : pile_.shared) {
      if (name == path && file->problem.empty()) return &file->text;
    }
    const auto found = std::ranges::find_if(
        own_.rbegin(), own_.rend(), [name = loosely(path)](const OwnFile& it) { return loosely(it.name) == name; });
    return found == own_.rend() ? nullptr : &found->text;
  }

  void add_with_headers(const std::string& path, const std::string& text,
                        std::map<std::string, std::string>& files) const {
    if (files.size() > kMostOwnFiles || !files.try_emplace(path, text).second) return;
    for (const auto& [written, header] : includes_of(path, text)) {
      if (const std::string* found = text_of_header(header)) add_with_headers(header, *found, files);
    }
  }

  Candidate candidate_of(const OwnFile& file) const {
    Candidate it{.file = &file,
                 .is_own_work = trimmed(file.text) != trimmed(wanted_.starter),
                 .is_cu = loosely(file.name).ends_with(".cu")};
    add_with_headers(file.name.generic_string(), file.text, it.files);
    for (const auto& [path, text] : it.files) {
      it.has_a_kernel |= text.find("_global__") != std::string::npos;
      it.has_the_kernel |= wanted_.kernel.empty() ? has_main(text) : defines_kernel(text, wanted_.kernel);
    }
    return it;
  }

  Submission nothing_to_mark() const {
    std::vector<std::string> names;
    os::Path place = pile_.files.empty() ? os::Path() : pile_.files.front().second->path;
    for (const auto& [name, file] : pile_.files) {
      if (file->kind == FileKind::folder) continue;
      if (names.empty()) place = file->path;
      names.push_back(name.generic_string());
    }
    const Message why =
        names.empty() ? "roster.nothing"_id : Message("roster.no_source"_id, {{"files", few_names(names)}});
    return {.student = pile_.student,
            .id = pile_.id,
            .file = place.generic_string(),
            .problem = problem_.empty() ? why : problem_,
            .is_unreadable = is_unreadable_};
  }

  const Pile& pile_;
  const SourceWanted& wanted_;
  std::vector<OwnFile> own_;
  Message problem_;  // the first
  bool is_unreadable_ = false;
};

}  // namespace

Submission choose_source(const Pile& pile, const SourceWanted& wanted) { return Chooser(pile, wanted).choose(); }

}  // namespace warploom::app
