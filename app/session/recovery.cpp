#include "app/session/recovery.h"

#include <algorithm>
#include <random>

#include "app/scenario/table.h"
#include "app/text/text_file.h"
#include "sim/core/error.h"

namespace warploom::app {
namespace {

constexpr int64_t kRecoveryFormat = 1;
constexpr std::chrono::milliseconds kBetweenCopies(300);

// TOML holds only UTF-8, and a path can be any bytes. So each byte is written as the character of its number.
std::string quoted_path(const os::Path& path) {
  std::string text = "\"";
  for (const char byte : path.string()) {
    const bool is_plain = byte >= ' ' && byte < '\x7f' && byte != '"' && byte != '\\';
    text += is_plain ? std::string(1, byte) : fmt::format("\\u{:04x}", uint8_t(byte));
  }
  return text + '"';
}

std::string read_path(Table& table, std::string_view key) {
  const std::string text = table.text(key).value_or("");
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    const char lead = text[at];
    bytes += uint8_t(lead) < 0x80 ? lead : char(lead << 6 | (text[++at] & 0x3f));
  }
  return bytes;
}

std::string text_of_copy(const Document& document) {
  const auto whole = [](const os::Path& path) { return path.empty() ? path : absolute(path).lexically_normal(); };
  std::string text =
      fmt::format("format = {}\npath = {}\nsubmission = {}\npasted = {}\n", kRecoveryFormat,
                  quoted_path(whole(document.path)), quoted_path(whole(document.submission)), document.is_pasted);
  for (const auto& [file, edited] : document.edits) {
    text += fmt::format("\n[[edits]]\nfile = {}\ntext = {}\n", quoted_path(file), app::quoted(edited));
    if (document.originals.contains(file))
      text += fmt::format("original = {}\n", app::quoted(document.originals.at(file)));
  }
  return text;
}

std::optional<Document> read_copy(const os::Path& file) try {
  const toml::table root = parse_toml(file.string(), os::read_file(file, 8 * kLargestSource));
  Table table(root, file.string());
  table.require_format(kRecoveryFormat);
  Document document{.path = read_path(table, "path"), .submission = read_path(table, "submission")};
  for (Table& edit : table.tables("edits"))
    document.edit(read_path(edit, "file"), edit.text("original").value_or(""), edit.text("text").value_or(""));
  if (document.edits.empty()) return std::nullopt;
  if (!table.flag("pasted").value_or(false)) return document;
  return Document{.path = document.path.filename(), .edits = document.edits, .is_pasted = true};
} catch (const InputError&) {
  return std::nullopt;  // it stays where it is, for a later version or for a person to read
}

}  // namespace

Recovery::Recovery(os::Path folder)
    : folder_(std::move(folder)), own_(folder_ / fmt::format("{:08x}.toml", std::random_device()())) {}

void Recovery::keep(const Document& document) {
  if (folder_.empty() || document.edits == kept_) return;
  if (document.edits.empty()) return forget();
  if (std::chrono::steady_clock::now() < last_kept_ + kBetweenCopies) return;
  kept_ = document.edits;
  last_kept_ = std::chrono::steady_clock::now();
  std::error_code ignored;
  create_directories(folder_, ignored);
  os::write_file(own_, text_of_copy(document));
}

void Recovery::forget() {
  std::error_code ignored;
  if (!folder_.empty()) remove(own_, ignored);
  kept_.clear();
}

std::optional<Recovery::Copy> Recovery::left_behind(const os::Path& opened) const {
  std::error_code ignored;
  std::vector<Copy> copies;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    if (entry.path() == own_ || entry.path().extension() != ".toml") continue;
    if (auto document = read_copy(entry.path())) copies.emplace_back(entry.path(), std::move(*document));
  }
  if (copies.empty()) return std::nullopt;
  return std::ranges::max(copies, {}, [&](const Copy& it) {
    return std::pair(equivalent(it.document.path, opened, ignored), last_write_time(it.file, ignored));
  });
}

void Recovery::adopt(const Copy& copy) {
  forget();
  own_ = copy.file;
  kept_ = copy.document.edits;
}

}  // namespace warploom::app
