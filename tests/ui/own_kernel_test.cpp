// A beginner pastes a few lines, or opens a kernel, and then works with the launch form.
#include "tests/ui/user.h"

namespace warploom::test {
namespace {

// Gives the words that the window then shows.
std::string paste_into(User& user, const char* text) {
  user.open_copy(in_tests("scenarios/vector_add/vector_add.toml"));
  ImGui::SetClipboardText(text);
  user.press(ImGuiKey_V, ImGuiMod_Ctrl);
  std::string words;
  user.gui->canvas.on_drawn = [&](const ui::Text& drawn, ui::Face) { words += user.gui->canvas.say(drawn) + '\n'; };
  user.settle();
  user.gui->canvas.on_drawn = nullptr;
  CAPTURE(user.gui->session.problem().english());
  REQUIRE(user.gui->session.explorer() != nullptr);
  return words;
}

bool has_finding_on(const User& user, FindingKind kind, const std::string& code) {
  const std::string source = user.gui->session.document().source_text();
  const auto line = 1 + std::ranges::count(source.substr(0, source.find(code)), '\n');
  return std::ranges::any_of(user.gui->session.explorer()->findings(),
                             [&](const Finding& it) { return it.kind == kind && it.line == line; });
}

// So that the whole form is in sight.
const app::Preferences kSmallType{.language = "en", .zoom = 0.6, .width = 1920, .height = 1080};

}  // namespace

TEST_CASE("Pasted: an odd and even branch whose results nothing uses diverges") {
  User user;
  const std::string words = paste_into(user, "if (threadIdx.x % 2 == 0) {\n  a = 1.0f;\n} else {\n  b = 2.0f;\n}");
  CHECK_THAT(words, ContainsSubstring("Compiled as written"));
  CHECK(user.figure("divergent_branches") == user.figure("warps"));
  CHECK(has_finding_on(user, FindingKind::divergence, "threadIdx.x % 2"));
  user.click("As written");
  CHECK(user.figure("divergent_branches") == 0);
}

TEST_CASE("Pasted: of a good and a bad read with one name, only the strided one is blamed") {
  User user;
  paste_into(user, "// Coalesced\nfloat v = data[tid];\n\n// Strided\nfloat v = data[tid * 32];");
  CHECK(user.figure("global_load_sectors") == user.figure("warps") * (4 + 32));
  CHECK(has_finding_on(user, FindingKind::wasted_sectors, "data[tid * 32]"));
  CHECK(!has_finding_on(user, FindingKind::wasted_sectors, "data[tid]"));
  CHECK_THAT(errors_of(user.run()), IsEmpty());
}

TEST_CASE("Pasted: a column of a shared tile has a bank conflict") {
  User user;
  paste_into(user, "__shared__ float tile[32][32];\nfloat v = tile[threadIdx.x][0];");
  CHECK(has_finding_on(user, FindingKind::bank_conflicts, "tile[threadIdx.x][0]"));
  CHECK_THAT(errors_of(user.run()), IsEmpty());
}

TEST_CASE("Pasted: a launch in a comment or in dim3 lines is no guess") {
  User user;
  const char* text = GENERATE("// run with <<<dim3(3, 2), dim3(8, 4)>>>\nm[row * w + col] = 1;",
                              "dim3 block(8, 4);\ndim3 grid(3, 2);\nm[row * w + col] = 1;");
  paste_into(user, text);
  CHECK(user.sum_of("m") == 3 * 2 * 8 * 4);
  CHECK((user.sees("grid sizes") && !user.sees("guess at grid sizes") && user.sees("guess at size of w")));
}

TEST_CASE("The form has a struct's members and generators, and a guess is marked until it is checked") {
  User user(kSmallType);
  paste_into(user, os::read_file(in_tests("own_kernels/sparse_product.cu"), 1 << 20).c_str());
  CHECK(user.sum_of("y") > 0);
  user.click("guess at block sizes");
  CHECK((!user.sees("guess at block sizes") && user.sees("guess at grid sizes")));
  user.click("fillings of matrix.values");
  user.click("Zeros");
  CHECK(user.sum_of("y") == 0);
  user.click("fillings of matrix.row_starts");
  user.click("Graph: where edges start");
  CHECK(user.gui->session.draft()->arguments[0].fields[1].init == "edge_start(i, rows, 4)");
  CHECK_THAT(errors_of(user.run()), IsEmpty());
  user.click("Save as a scenario…");
  user.enter_path(user.folder.path("mine.toml"));
  CHECK_THAT(user.folder.read("mine.toml"), ContainsSubstring(R"(guessed = ["grid", "per_row", "rows"])"));
}

TEST_CASE("The form fills constant memory from a list, and a picture from a PNG") {
  User user(kSmallType);
  user.folder.write("cat.png", os::read_file(in_tests("data/rgba.png"), 1 << 20));
  user.open(user.folder.write("k.cu", R"(
    __constant__ float weights[3];
    __global__ void grey(const unsigned char* rgb, float* out, int width, int height) {
      int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, at = y * width + x;
      if (x < width && y < height) out[at] = weights[0] * rgb[3 * at] + weights[1] * rgb[3 * at + 1] + weights[2] * rgb[3 * at + 2];
    })"));
  user.click("Launch");
  user.click("contents of weights");
  user.type("1, 0, 0");
  user.click("contents of rgb");
  user.type("cat.png");
  CAPTURE(user.gui->session.problem().english());
  CHECK(user.sum_of("out") == 0 + 40 + 80 + 120 + 160 + 200);
}

}  // namespace warploom::test
