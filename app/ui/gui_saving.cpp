// Saving, and leaving a file without losing work.
#include "app/ui/gui.h"

namespace warploom::ui {

void Gui::save(const Then& then) {
  session.document().draft || session.document().is_pasted ? save_scenario(then) : save_edits(then);
}

void Gui::save_edits(const Then& then) {
  after_drawing_ = [=, this] {
    const std::optional<std::string> file = session.document().file_changed_elsewhere();
    if (!file) {
      notice = session.save();
      return then();
    }
    const auto replace = [=, this] {
      session.prefer_edits(*file);
      save_edits(then);
    };
    question_ = {{"saving.ask_changed"_id, {{"file", *file}}},
                 {{"saving.load_theirs"_id, [=, this] { session.drop_edits(*file); }}, {"saving.replace"_id, replace}}};
  };
}

void Gui::save_scenario(const Then& then) {
  const os::Path& source = session.document().path;
  files_.show(source.parent_path(), source.stem().string() + ".toml", [=, this](const os::Path& path) {
    save_edits([=, this] {
      session.save_scenario(path);
      preferences.note_opened(path);
      then();
    });
  });
}

void Gui::leave_file(const Then& then) {
  const app::Document& document = session.document();
  if (!document.has_changes()) {
    after_drawing_ = then;
    return;
  }
  question_ = {document.edits.empty() ? Message("menu.form_unsaved"_id)
                                      : Message("menu.file_unsaved"_id, {{"file", document.edits.begin()->first}}),
               {{"menu.lose"_id, then}, {"saving.save"_id, [=, this] { save(then); }, true}}};
}

void Gui::keep_edits() try { session.recovery.keep(session.document()); } catch (const InputError& error) {
  notice = {"saving.not_kept"_id, {{"problem", error.message}}};
}

void Gui::offer_recovery() {
  const std::optional<app::Recovery::Copy> copy = session.recovery.left_behind(session.document().path);
  if (!copy) return;
  const auto restore = [=, this] {
    session.recovery.adopt(*copy);
    guide.leave_playlist();
    session.open(copy->document);
    choices = {.source_tab = SourceTab::edit, .edited_file = copy->document.edits.begin()->first};
  };
  const auto lose = [=, this] {
    session.recovery.adopt(*copy);
    session.recovery.forget();
    offer_recovery();
  };
  question_ = {{"saving.ask_recovery"_id, {{"file", copy->document.edits.begin()->first}}},
               {{"menu.lose"_id, lose}, {"saving.restore"_id, restore, true}}};
}

}  // namespace warploom::ui
