#include "app/session/document.h"

#include "app/files/scenario_file.h"
#include "app/files/trace_file.h"
#include "app/guess/fragment.h"
#include "app/guess/guess.h"
#include "app/scenario/table.h"
#include "app/text/text_file.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr const char* kPasted = "pasted.cu";
constexpr const char* kForm = "launch-form.toml";

}  // namespace

Document Document::from_clipboard(std::string_view text) {
  const std::string clipboard = decode_text(text);
  const Fragment fragment = complete_fragment(kPasted, clipboard);
  return {.path = kPasted,
          .edits = {{kPasted, fragment.source}},
          .clipboard = clipboard,
          .is_pasted = true,
          .is_wrapped = fragment.is_wrapped};
}

Draft Document::guess() const {
  return is_pasted ? guess_for_fragment(kPasted, source_text(), kernel, clipboard)
                   : guess_for_file(path.filename().string(), files_beside(path, edits), kernel);
}

bool Document::is_source() const { return is_bare_source(path); }

void Document::set_draft(Draft changed) {
  if (is_wrapped) edits[kPasted] = with_parameters(edits[kPasted], changed);
  draft = std::move(changed);
}

os::Path Document::path_to_load() const { return draft ? path.parent_path() / kForm : path; }

std::map<std::string, std::string> Document::stand_ins() const {
  std::map<std::string, std::string> texts = edits;
  if (draft) texts[kForm] = fmt::format("title = {}\n{}", app::quoted(path.stem().string()), draft->to_toml());
  return texts;
}

std::string Document::source_text() const {
  const auto edited = edits.find(path.filename().string());
  return edited != edits.end() ? edited->second : decode_text(os::read_file(path, kLargestSource));
}

void Document::edit(const std::string& file, const std::string& before, const std::string& text) {
  originals.try_emplace(file, before);
  edits[file] = text;
}

std::optional<std::string> Document::file_changed_elsewhere() const {
  if (is_pasted || is_trace_file(path)) return std::nullopt;
  for (const auto& [file, original] : originals) {
    const std::optional<std::string> bytes = os::read_file_if_there(path.parent_path() / file, kLargestSource);
    if (bytes && decode_text(*bytes) != original && decode_text(*bytes) != edits.at(file)) return file;
  }
  return std::nullopt;
}

Message Document::save_edits() {
  if (is_trace_file(path) && !edits.empty()) refuse("session.inside_trace"_id);
  if (const auto file = file_changed_elsewhere()) refuse("saving.changed"_id, {{"file", *file}});
  Message notice;
  for (; !is_pasted && !edits.empty(); edits.erase(edits.begin())) {
    const auto& [file, text] = *edits.begin();
    const os::Path whole = path.parent_path() / file;
    const auto bytes = encode_like(text, os::read_file_if_there(whole, kLargestSource).value_or(""));
    if (!bytes) notice = {"saving.as_utf8"_id, {{"file", file}}};
    os::write_file(whole, bytes.value_or(text));
    originals.erase(file);
  }
  return notice;
}

void Document::save_scenario(const os::Path& scenario, Draft launch) {
  if (scenario.extension() != ".toml") refuse("session.not_toml"_id, {{"file", scenario.filename().string()}});
  const os::Path source = is_pasted ? os::Path(scenario).replace_extension(".cu") : path;
  if (is_pasted && exists(source)) refuse("session.source_exists"_id, {{"file", source.string()}});
  is_pasted ? os::write_file(source, source_text()) : void(save_edits());
  launch.move(path.parent_path(), scenario.parent_path());
  if (is_pasted) launch.source = source.filename().string();
  os::write_file(scenario, launch.to_toml());
}

}  // namespace warploom::app
