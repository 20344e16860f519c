// The pictures as a teacher sees them, and things that they once said that were not so.
#include "app/session/pictures.h"
#include "tests/ui/user.h"

namespace warploom::test {
namespace {

class Viewer : public User {
 public:
  Viewer() : User({.language = "en", .width = 1280, .height = 720}) {
    gui->canvas.on_drawn = [this](const ui::Text& text, ui::Face) { words_ += gui->canvas.say(text) + '\n'; };
  }

  void open_kernel(const std::string& source, const std::string& launch) {
    folder.write("k.cu", source);
    open(folder.write("k.toml", "source = 'k.cu'\n" + launch));
  }
  void show(app::ViewKind view) {
    gui->choices.view = view;
    settle();
  }
  std::string screen() {
    words_.clear();
    settle();
    return words_;
  }
  int pictures() const {
    return int(
        std::ranges::count_if(gui->canvas.landmarks, [](const auto& it) { return it.first.starts_with("picture "); }));
  }

 private:
  std::string words_;
};

constexpr const char* kFlip = R"(__global__ void flip(const float* in, float* out, int w, int h) {
  int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  out[x * h + y] = in[y * w + x];
})";

std::string launch_of_flip(int width, int height) {
  return fmt::format(R"(grid = [{2}, {3}]
    block = [8, 8]
    args = [{{ name = "in", type = "f32", count = {4}, init = "i" }}, {{ name = "out", type = "f32", count = {4} }},
            {{ name = "w", type = "i32", value = {0} }}, {{ name = "h", type = "i32", value = {1} }}])",
                     width, height, width / 8, height / 8, width * height);
}

}  // namespace

TEST_CASE("Seen: an inferred shape says so, can be changed, and holds in every view") {
  Viewer user;
  user.open_kernel(kFlip, launch_of_flip(24, 16));
  CHECK(user.sees("flip<<<dim3(3, 2), dim3(8, 8)>>>"));
  user.click("Arrays");
  CHECK((user.sees("in: 16 × 24 f32") && user.sees("out: 24 × 16 f32") && user.sees("inferred shape of in")));
  user.point_at("array in", 0.9F);
  CHECK_THAT(user.screen(), ContainsSubstring("][21]\nNever touched by block (0, 0)."));
  user.click("shape of in");
  user.click("12 × 32");
  CHECK((user.sees("in: 12 × 32 f32") && !user.sees("inferred shape of in")));
  user.click("shape of out");
  user.click("shape");
  user.type("2 x 12 x 16");
  user.press(ImGuiKey_Enter);
  user.click("Mapping");
  CHECK((user.sees("in: 12 × 32 f32") && user.sees("out: 2 × 12 × 16 f32")));
  user.click("Output");
  CHECK((user.sees("in[32]") && !user.sees("in[16]")));
}

TEST_CASE("Seen: a large launch has a close-up, and its untraced elements are not called untouched") {
  Viewer user;
  user.open_kernel(kFlip, launch_of_flip(512, 256));
  user.show(app::ViewKind::mapping);
  CHECK_THAT(user.screen(), ContainsSubstring("not traced") && !ContainsSubstring("untouched"));
  user.show(app::ViewKind::arrays);
  CHECK((user.sees("close-up of in") && user.sees("close-up of out")));
  user.open_kernel(kFlip, launch_of_flip(16, 16));
  user.show(app::ViewKind::mapping);
  CHECK_THAT(user.screen(), ContainsSubstring("untouched") && !ContainsSubstring("not traced"));
}

TEST_CASE("Seen: a click in the flow of values names a value's sources, and goes to its moment") {
  Viewer user;
  user.open_kernel(R"(__global__ void pair(const int* in, int* out) {
    __shared__ int s[3];
    s[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = s[0] * s[2];
  })",
                   R"(grid = 1
    block = 3
    args = [{ name = "in", type = "i32", count = 3, init = "i + 4" }, { name = "out", type = "i32", count = 3 }])");
  user.click("Flow");
  REQUIRE((user.sees("flow row 2") && !user.sees("flow row 3")));
  user.click("flow");
  CHECK(user.selection().line == 3);
  CHECK_THAT(user.screen(), ContainsSubstring("s[1] = 5\nBy thread 1, on line 3\nfrom in[1] = 5") &&
                                ContainsSubstring("\n24\n") && ContainsSubstring("does not lead to the marked value"));
}

TEST_CASE("Seen: a small launch fills its panels, with an index in each cell") {
  Viewer user;
  user.open_kernel("#include <cstdio>\n__global__ void hi() { printf(\"hi\"); }", "grid = [2, 2]\nblock = [3, 3]");
  user.show(app::ViewKind::mapping);
  for (const auto& [map, picture] : {std::pair("grid", "picture grid"), std::pair("threads", "picture block")})
    CHECK(user.gui->canvas.landmarks.at(map).h > 0.6F * user.gui->canvas.landmarks.at(picture).h);
  CHECK_THAT(user.screen(), ContainsSubstring("\n2,1\n"));
  user.show(app::ViewKind::overview);
  CHECK(user.gui->canvas.landmarks.at("no recording").h < 60);
}

TEST_CASE("Seen: Present mode has one picture, the one that a step names") {
  Viewer user;
  user.gui->is_presenting = true;
  user.open_kernel(kFlip, launch_of_flip(16, 16) + "\nsteps = [{ view = 'mapping', picture = 'warps' }]");
  CHECK(user.sees("picture warps"));
  user.press(ImGuiKey_P);
  CHECK(user.sees("picture buffers"));
  using enum app::ViewKind;
  for (const app::ViewKind view : {overview, mapping, chip, divergence, memory, occupancy, values}) {
    user.show(view);
    CHECK(user.pictures() == 1);
  }
}

TEST_CASE("Seen: a long line is whole, and one that an #if leaves out is struck") {
  Viewer user;
  user.open_kernel("__global__ void k(int* out) {\n#if FAST\n  *out = 1;\n#else\n  *out = 2;  // " +
                       std::string(60, 'a') + " " + std::string(60, 'b') + " last\n#endif\n}\n",
                   "grid = 1\nblock = 1\ndefines = { FAST = 0 }\nargs = [{ name = 'out', type = 'i32', count = 1 }]");
  CHECK((user.sees("line 3 left out") && !user.sees("line 5 left out") && user.sees("k.cu line 5, continued")));
  CHECK_THAT(user.screen(), ContainsSubstring("last"));
  user.click("Edit");
  CHECK(user.sees("line 3 left out"));
  user.gui->session.edit("k.cu",
                         "__global__ void k(int* out) {\n#if !FAST\n  *out = 1;\n#else\n  *out = 2;\n#endif\n}\n");
  user.settle();
  CHECK((!user.sees("line 3 left out") && user.sees("line 5 left out")));
}

TEST_CASE("Seen: a warp is not told of others that are not there, and DRAM has a size") {
  Viewer user;
  const auto [threads, sentence] = GENERATE(std::pair(32, "alone on its SM"), std::pair(128, "a scheduler to itself"),
                                            std::pair(256, "can issue from another"));
  user.open_kernel(
      "__global__ void k(int* out) { out[threadIdx.x] += 1; }",
      fmt::format("grid = 1\nblock = {}\nargs = [{{ name = 'out', type = 'i32', count = 256 }}]", threads));
  user.show(app::ViewKind::timeline);
  CHECK_THAT(user.screen(), ContainsSubstring(sentence));
  user.show(app::ViewKind::hierarchy);
  CHECK_THAT(user.screen(), ContainsSubstring("\n79.2 GiB\n") && !ContainsSubstring("\n3,352 GB/s\n"));
  user.show(app::ViewKind::chip);
  CHECK_THAT(user.screen(), ContainsSubstring("16,896 cores") && ContainsSubstring("\n32 cores\n"));
  user.show(app::ViewKind::output);
  CHECK_THAT(user.screen(), !ContainsSubstring("not as expected") && !ContainsSubstring("differs"));
}

TEST_CASE("Seen: the tiles' sectors are counted as a lesson counts them") {
  Viewer user;
  user.open(in_tests("../scenarios/18_threads_or_tiles/threads_or_tiles.toml"));
  user.show(app::ViewKind::tile);
  CHECK_THAT(user.screen(),
             ContainsSubstring(fmt::format("The tiles load {} sectors", user.figure("tile.load_sectors"))));
}

TEST_CASE("Seen: what is wrong in the simulation is marked on the GPU too, where that has the same") {
  Viewer user;
  user.open(in_tests("../scenarios/24_debugging/debugging.toml"));
  user.show(app::ViewKind::output);
  CHECK((user.sees("wrong out[1]") && user.sees("measured wrong out[1]") && !user.sees("measured wrong out[0]")));
}

TEST_CASE("Seen: a block that was not timed can still be played") {
  Viewer user;
  user.open_kernel("__global__ void k(int* out) { out[blockIdx.x] = 1; }",
                   "grid = 270000\nblock = 1\nargs = [{ name = 'out', type = 'i32', count = 270000 }]\n"
                   "steps = [{ view = 'arrays', block = 269999 }]");
  REQUIRE(trace_of(user.run()).run_of(269999, 0) == nullptr);
  user.gui->is_presenting = true;
  user.settle();
  user.click("timeline", 0.01F);
  const int start = user.selection().event;
  user.click("timeline", 0.99F);
  CHECK(user.selection().event > start + 3);
}

TEST_CASE("Seen: no block has the colour of a wait, and no two waits have one colour") {
  const ui::Theme theme = GENERATE(ui::Theme::dark(), ui::Theme::light());
  std::set<ui::Colour> colours{theme.pink, theme.green, theme.empty, theme.untraced(), theme.unexplained()};
  for (int i = 0; i < kStallCount; ++i) CHECK(colours.insert(theme.of(Stall(i))).second);
  for (int i = 0; i < 12; ++i) CHECK(colours.insert(theme.shade(theme.series(i / 3), i)).second);
}

}  // namespace warploom::test
