// Reads all that the window draws, in each language.
#include "tests/ui/user.h"

namespace warploom::test {
namespace {

// Notes what would be drawn as an id or as a hole.
void find_gaps(const Message& message, const Catalogue& catalogue, std::set<std::string>& flaws) {
  if (message.empty()) return;
  const auto pattern = catalogue.patterns().find(message.id());
  if (pattern == catalogue.patterns().end()) return void(flaws.emplace(message.id()));
  for (const PatternPiece& piece : pieces_of(pattern->second)) {
    if (!piece.name.empty() && std::ranges::count(message.arguments(), piece.name, &Message::Argument::name) == 0)
      flaws.insert(fmt::format("{{{}}} of {}", piece.name, message.id()));
  }
  for (const Message::Argument& argument : message.arguments()) {
    if (const auto* inner = std::get_if<Message>(&argument.value)) find_gaps(*inner, catalogue, flaws);
  }
}

bool has_english_prose(std::string_view text) {
  return std::ranges::any_of(std::array{" the ", " of ", " is ", " and ", " not ", " to ", " on ", " must "},
                             [&](const char* word) { return text.find(word) != std::string_view::npos; });
}

class Reader : public User {
 public:
  explicit Reader(const std::string& language) : User({.language = language, .width = 1280, .height = 720}) {
    if (language == "zh" && !gui->canvas.has_chinese()) SKIP("there is no Chinese font");
    gui->canvas.on_drawn = [this](const ui::Text& text, ui::Face face) { read(text, face); };
  }

  void check_screen() {
    settle();
    CAPTURE(gui->preferences.language, gui->session.document().path, gui->session.step(),
            traits_of(gui->choices.view).name);
    CHECK(!std::exchange(words, {}).empty());
    CHECK_THAT(gui->canvas.cut_texts, IsEmpty());
    CHECK_THAT(std::exchange(flaws, {}), IsEmpty());
  }

  bool has_read(std::string_view part) const { return words.find(part) != std::string::npos; }

  std::string words;
  std::set<std::string> flaws;

 private:
  void read(const ui::Text& text, ui::Face face) {
    const std::string said = gui->canvas.say(text);
    const bool is_code = face >= ui::Face::mono && text.message().empty();
    words += said + '\n';
    find_gaps(text.message(), app::catalogue_of(gui->canvas.language), flaws);
    if (gui->canvas.language != app::Language::english && !is_code && has_english_prose(said)) flaws.insert(said);
  }
};

}  // namespace

TEST_CASE("In a small window, every step of the course has its text whole, and in the language chosen") {
  Reader reader(GENERATE("en", "zh"));
  const std::vector<app::ListedLesson> lessons = app::bundled_lessons();
  for (const app::ListedLesson& it : lessons) {
    reader.open(it.path);
    for (app::Guide& guide = reader.gui->guide; true; guide.go(1)) {
      reader.check_screen();
      CHECK(reader.gui->session.problem().english().empty());
      if (!guide.can_go(1)) break;
    }
  }
  reader.open(lessons.at(3).path);
  for (const app::ViewTraits& view : app::kViews) {
    reader.gui->choices.view = view.kind;
    reader.check_screen();
  }
}

TEST_CASE("In Chinese, an unknown id, an unfilled hole and English on the screen are all noticed") {
  Reader reader("zh");
  reader.open(app::bundled_lessons().at(3).path);
  reader.gui->notice = sentences({"no.such"_id, "text.line"_id});
  reader.settle();
  CHECK(std::exchange(reader.flaws, {}) == std::set<std::string>{"no.such", "{line} of text.line"});
  reader.gui->notice = Message::as_is("This is English");
  reader.settle();
  CHECK(reader.flaws == std::set<std::string>{"This is English"});
}

TEST_CASE("In Chinese, menus, the keys, findings and a scenario's errors are translated") {
  Reader reader("zh");
  reader.open(reader.folder.write("a.cu", "__global__ void fill(int* out) { out[int(threadIdx.x) - 100000] = 1; }\n"));
  CHECK(reader.has_read("写入 out[-100000]"));
  for (const char* menu : {"open", "model", "export", "display", "?"}) {
    reader.click(menu);
    reader.check_screen();
    menu[0] == '?' ? reader.click("完成") : reader.click(menu);
    CHECK(!ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup));
  }
  reader.open(reader.folder.write("a.toml", "source = 'a.cu'\ngrid = 1\nblock = 32\nsteps = [{ colour = 'red' }]\n"));
  CHECK((reader.sees("problem") && reader.sees("error on line 4") && reader.has_read("必须是")));
  reader.check_screen();
}

TEST_CASE("The editor marks the line at fault, and no line that the error's words mention") {
  Reader reader("en");
  reader.open(reader.folder.write("a.cu", "__global__ void fill(int* out) {\n  *out = 1;\n}\n"));
  reader.click("Edit");
  reader.gui->session.edit("a.cu", "__global__ void fill(int* out) {\n  *out = 1;\n}\n#error a.cu:2: no\n// a.cu:1\n");
  reader.settle();
  CHECK((reader.sees("error on line 4") && !reader.sees("error on line 2") && !reader.sees("error on line 1")));
  const auto shows_tooltip = [&] {
    reader.words.clear();
    reader.point_at("error on line 4", 0.1F);
    return reader.has_read("\n" + reader.gui->session.remarks().at(0).message.english());
  };
  CHECK(shows_tooltip());
  reader.press(ImGuiKey_F1);
  CHECK(!shows_tooltip());
}

}  // namespace warploom::test
