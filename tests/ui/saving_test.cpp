// No edit is lost, the user's or another editor's.
#include "tests/ui/user.h"

namespace warploom::test {
namespace {

const std::string kOnDisk =
    "// Gr\xf6\xdf"
    "e f\xfcr \xdc"
    "bung\r\n__global__ void k(int* a) { *a = 1; }\r\n";
const std::string kEdited = "// Größe für Übung\n__global__ void k(int* a) { *a = 2; }\n";
const std::string kEditedOnDisk =
    "// Gr\xf6\xdf"
    "e f\xfcr \xdc"
    "bung\r\n__global__ void k(int* a) { *a = 2; }\r\n";

void begin_editing(User& user) {
  user.open(user.folder.write("k.cu", kOnDisk));
  user.gui->session.edit("k.cu", kEdited);
  user.settle();
}

}  // namespace

TEST_CASE("Saving keeps a file's encoding and line ends, unless a character would be lost") {
  User user;
  begin_editing(user);
  user.press(ImGuiKey_S, ImGuiMod_Ctrl);
  CHECK(user.folder.read("k.cu") == kEditedOnDisk);
  user.gui->session.edit("k.cu", kEdited + "// 加\n");
  user.press(ImGuiKey_S, ImGuiMod_Ctrl);
  CHECK_THAT(user.folder.read("k.cu"), ContainsSubstring("Größe") && ContainsSubstring("加"));
  CHECK_THAT(user.gui->notice.english(), ContainsSubstring("UTF-8"));
}

TEST_CASE("Saving asks before it replaces what another editor wrote") {
  User user;
  begin_editing(user);
  const std::string theirs = kOnDisk + "// theirs\r\n";
  user.folder.write("k.cu", theirs);
  user.press(ImGuiKey_S, ImGuiMod_Ctrl);
  const std::string answer = GENERATE("Cancel", "The one on disk", "The one in this window");
  user.click(answer);
  CHECK(user.folder.read("k.cu") == (answer == "The one in this window" ? kEditedOnDisk : theirs));
  CHECK(user.gui->session.document().has_changes() == (answer == "Cancel"));
  CHECK(user.gui->session.editable_files().at("k.cu").ends_with("// theirs\n") == (answer == "The one on disk"));
}

TEST_CASE("Saving is offered on leaving a file") {
  User user;
  begin_editing(user);
  user.press(ImGuiKey_O, ImGuiMod_Ctrl);
  user.enter_path(user.folder.write("other.cu", kOnDisk));
  user.click("Save");
  CHECK(user.folder.read("k.cu") == kEditedOnDisk);
  CHECK(user.gui->session.document().path.filename() == "other.cu");
}

TEST_CASE("Saving: edits outlast a window that was ended, until they are saved") {
  User user;
  const std::string copies = user.folder.path("unsaved");
  user.gui->session.recovery = app::Recovery(copies);
  begin_editing(user);
  user.gui->keep_edits();

  user.gui->session.recovery = app::Recovery(copies);
  user.open(user.folder.write("other.cu", kOnDisk));
  user.gui->offer_recovery();
  user.settle();
  user.click("Restore them");
  CHECK(user.run().scenario->files.at("k.cu") == kEdited);
  CHECK(user.folder.read("k.cu") == kOnDisk);
  user.click("Save");
  user.gui->keep_edits();
  CHECK(user.folder.read("k.cu") == kEditedOnDisk);
  CHECK(std::filesystem::is_empty(copies));
}

TEST_CASE("Saving: a recovery copy of format 1 opens whole") {
  const Folder folder;
  folder.write("a.toml", os::read_file(in_tests("formats/unsaved_1.toml"), 1 << 20));
  const app::Document document = app::Recovery(folder.path("")).left_behind({}).value().document;
  CHECK(document.path == "/课/task.toml");
  CHECK(document.edits.at("k.cu") == "// 加\n");
  CHECK(document.originals.at("k.cu") == "// old\n");
}

}  // namespace warploom::test
