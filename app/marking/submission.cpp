#include "app/marking/submission.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "app/scenario/table.h"
#include "app/text/encoding.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr size_t kMostHeaders = 256;

// Past spaces and comments.
size_t next_token(std::string_view text, size_t at) {
  while ((at = text.find_first_not_of(" \t\f\v", at)) < text.size() && text.substr(at).starts_with("/*"))
    at = std::min(text.find("*/", at + 2), text.size()) + 2;
  return std::min(at, text.size());
}

// The compiler runs in the root folder, and would look for a file from there.
bool reaches_the_disk(std::string_view directive, const std::vector<std::string>& given) {
  const size_t word = next_token(directive, 0);
  const std::string_view rest = directive.substr(word);
  const std::string_view verb(rest.begin(), std::ranges::find_if_not(rest, is_name_letter));
  if (verb != "include" && verb != "include_next" && verb != "import" && verb != "embed") return false;
  const std::string_view target = rest.substr(next_token(rest, verb.size()));
  if (!target.starts_with('"') && !target.starts_with('<')) return true;
  const std::string name(target.substr(1, target.find_first_of(target[0] == '<' ? ">\n" : "\"\n", 1) - 1));
  if (verb == "include" && std::ranges::count(given, name) > 0) return false;
  std::error_code ignored;
  return name.find("..") != std::string::npos || name.find('\\') != std::string::npos || name.starts_with('/') ||
         is_regular_file(os::Path("/") / name, ignored);
}

// Turns each such directive into an #error. That does no harm inside a comment, so no comment can hide one from us.
std::string confined(const std::string& text, const std::vector<std::string>& given) {
  std::string joined;  // with no backslash ending a line
  std::vector<size_t> places;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t next = text[at] == '\\' ? text.find_first_not_of(" \t\f\v", at + 1) : text.size();
    if (next < text.size() && text[next] == '\n') {
      at = next;
      continue;
    }
    joined += text[at];
    places.push_back(at);
  }
  std::string result;
  size_t copied = 0;
  for (size_t at = 0; at < joined.size(); ++at) {
    const size_t length = joined[at] == '#' ? 1 : joined.compare(at, 2, "%:") == 0 ? 2 : 0;
    if (length == 0 || !reaches_the_disk(std::string_view(joined).substr(at + length), given)) continue;
    result.append(text, copied, places[at] - copied) += fmt::format("#error {} ", Message("task.outside"_id).english());
    copied = places[at];
  }
  return result.append(text, copied);
}

// Its other sources, such as a variant's, are answers too.
std::set<std::string> headers_of(const Scenario& task) {
  std::set<std::string> headers;
  for (const auto& [path, text] : task.files) {
    if (!is_header(path) && !lower_case(path).ends_with(".cu")) continue;
    for (const auto& [written, header] : includes_of(path, text)) {
      if (header != task.main.source && task.files.contains(header)) headers.insert(header);
    }
  }
  return headers;
}

// A header is the task's if it has one of that name, and otherwise the student's.
std::shared_ptr<const Scenario> put_in_place(const Scenario& task, const os::Path& source, const FileReader& own) {
  const std::set<std::string> headers = headers_of(task);
  const FileReader read = [&](const std::string& path) {
    const os::Path written = os::Path(path).lexically_relative(source.parent_path());
    const std::string tasks = (os::Path(task.main.source).parent_path() / written).lexically_normal().generic_string();
    return path != source && headers.contains(tasks) ? task.files.at(tasks) : own(path);
  };
  const auto sources = parse_scenario(task.name, "grid = 1\nsource = " + app::quoted(source.generic_string()), read);

  auto submission = std::make_shared<Scenario>(task);
  const auto replace_source = [&](Plan& plan) {
    submission->files.erase(std::exchange(plan.source, sources->main.source));
  };
  replace_source(submission->main);
  std::ranges::for_each(submission->main.variants, replace_source);
  if (task.tile) replace_source(*submission->tile);
  submission->tile.reset();
  for (const auto& [path, text] : sources->files) submission->files[path] = text;
  return submission;
}

// The compiler cannot take every name.
std::string usable_name(const std::string& path) {
  std::string name = os::Path(path).filename().string();
  std::ranges::replace_if(name, [](char c) { return uint8_t(c) < ' ' || c == '"' || c == '\\'; }, '_');
  return (os::Path(path).parent_path() / (name.starts_with('-') ? "_" + name : name)).generic_string();
}

void read_headers(const os::Path& folder, const std::string& path, Submission& submission) {
  for (const auto& [written, header] : includes_of(path, submission.files.at(path))) {
    if (!is_header(header) || header.starts_with('/') || submission.files.contains(header)) continue;
    if (submission.files.size() > kMostHeaders) return;
    if (const auto bytes = os::read_file_if_there(folder / header, kLargestSubmission)) {
      submission.files[header] = decode_text(*bytes);
      read_headers(folder, header, submission);
    }
  }
}

}  // namespace

bool is_header(const os::Path& path) {
  const std::string extension = lower_case(path.extension().string());
  return std::ranges::any_of(std::array{".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl"},
                             [&](const char* it) { return extension == it; });
}

Submission read_submission(const os::Path& file) {
  const std::string name = decode_text(file.filename().string());
  Submission submission{
      .student = os::Path(name).stem().string(), .file = (file.parent_path() / name).generic_string(), .source = name};
  try {
    submission.files[name] = decode_text(os::read_file(file, kLargestSubmission));
    read_headers(file.parent_path(), name, submission);
  } catch (const InputError& error) {
    std::error_code ignored;
    submission.problem = error.message;
    submission.is_unreadable = error.message.id() == ("system.cannot_read"_id).name && is_regular_file(file, ignored);
  }
  return submission;
}

std::shared_ptr<const Scenario> with_submission(const Scenario& task, const Submission& submission) {
  const std::string source = usable_name(submission.source);
  auto scenario = std::make_shared<Scenario>(*put_in_place(task, source, [&](const std::string& path) {
    const auto found = submission.files.find(path == source ? submission.source : path);
    if (found == submission.files.end()) refuse("task.not_a_header"_id, {{"file", path}});
    return found->second;
  }));
  const std::set<std::string> headers = headers_of(task);
  for (const auto& [path, text] : task.files) {
    const bool is_students = path == source || submission.files.contains(path);
    if (lower_case(path).ends_with(".cu") && !is_students && !headers.contains(path)) scenario->files.erase(path);
  }
  for (auto& [path, text] : scenario->files) {
    if (path != source && !submission.files.contains(path)) continue;
    std::vector<std::string> given;
    for (const auto& [written, header] : includes_of(path, text)) {
      if (scenario->files.contains(header)) given.push_back(written);
    }
    text = confined(text, given);
    if (text.starts_with("%%")) text.insert(0, "//");  // a notebook's cell, copied with its %%writefile
  }
  return scenario;
}

std::shared_ptr<const Scenario> with_submission(const Scenario& task, const os::Path& file,
                                                const std::map<std::string, std::string>& edits) {
  const os::Path folder = absolute(task.path).parent_path();
  const os::Path source =
      (weakly_canonical(absolute(file).parent_path()).lexically_proximate(weakly_canonical(folder)) /
       decode_text(file.filename().string()))
          .lexically_normal();
  const FileReader read = [&](const std::string& path) {
    if (edits.contains(path)) return edits.at(path);
    if (path == source) return os::read_file(file, kLargestSubmission);
    const os::Path written = os::Path(path).lexically_relative(source.parent_path());
    if (!is_header(written)) refuse("task.not_a_header"_id, {{"file", path}});
    return os::read_file(file.parent_path() / written, kLargestSubmission);
  };
  read(source.generic_string());  // so that a complaint names the file, and not the task
  return put_in_place(task, source, read);
}

}  // namespace warploom::app
