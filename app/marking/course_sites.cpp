#include "app/marking/course_sites.h"

#include <algorithm>
#include <cctype>
#include <cstdint>

#include "sim/core/text.h"

namespace warploom::app {
namespace {

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

constexpr std::string_view kUuid = "-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

bool ends_in_uuid(std::string_view text) {
  const auto fits = [](char letter, char wanted) {
    return wanted == '-' ? letter == '-' : std::isxdigit(uint8_t(letter)) != 0;
  };
  return text.size() > kUuid.size() && std::ranges::equal(text.substr(text.size() - kUuid.size()), kUuid, fits);
}

// "Ada Byron_4711_assignsubmission_file_" is a folder, and with a file's name after it, a file.
std::optional<SiteName> read_moodle_name(std::string_view name) {
  constexpr std::string_view kMiddle = "_assignsubmission_";
  const size_t middle = name.find(kMiddle);
  const size_t id = name.substr(0, middle).rfind('_');
  if (middle == std::string_view::npos || id == std::string_view::npos) return std::nullopt;
  const size_t kind_end = name.find('_', middle + kMiddle.size());
  return SiteName{std::string(name.substr(0, id)), std::string(name.substr(id + 1, middle - id - 1)),
                  kind_end == std::string_view::npos ? "" : std::string(name.substr(kind_end + 1))};
}

// "byronada_4711_902211_kernel.cu" has the student's number and the file's, with LATE before them if it was.
// What was typed into the site is "byronada_4711_text.html". Anonymous marking leaves out the name.
std::optional<SiteName> read_canvas_name(std::string_view name) {
  const std::vector<std::string_view> parts = split(name, '_');
  const auto id = std::ranges::find_if(parts, is_digits);
  if (parts.end() - id < 2) return std::nullopt;
  const bool is_typed = id[1] == "text.html" || id[1] == "link.html";
  // Short numbers are more likely a date or an exercise's, as in "lab_2_1_ada.cu".
  constexpr size_t kFewestDigits = 3;
  if (!is_typed && (parts.end() - id < 3 || !is_digits(id[1]) || id[1].size() < kFewestDigits)) return std::nullopt;
  std::string_view student(name.begin(), id->begin());
  for (const std::string_view mark : {"_", "LATE", "late", "_"}) {
    if (student.ends_with(mark) && (mark != "late" || student.ends_with("_late"))) student.remove_suffix(mark.size());
  }
  return SiteName{
      std::string(student.empty() ? *id : student), std::string(*id), {id[is_typed ? 1 : 2].begin(), name.end()}};
}

}  // namespace

std::optional<SiteName> read_site_name(std::string_view name) {
  const std::optional<SiteName> moodle = read_moodle_name(name);
  return moodle ? moodle : read_canvas_name(name);
}

std::string without_copy_number(const std::string& path) {
  const size_t dot = std::min(path.rfind('.'), path.size());
  const std::string_view stem = std::string_view(path).substr(0, dot);
  if (ends_in_uuid(stem)) return std::string(stem.substr(0, dot - kUuid.size())) + path.substr(dot);
  const bool has_brackets = stem.ends_with(')');
  const size_t start = stem.rfind(has_brackets ? '(' : '-');
  if (start == std::string_view::npos || !is_digits(stem.substr(start + 1, dot - start - 1 - has_brackets)))
    return path;
  return without_copy_number(std::string(trimmed(stem.substr(0, start))) + path.substr(dot));
}

}  // namespace warploom::app
