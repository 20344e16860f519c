// Exploring, editing, comparing and exporting.
#include "app/files/trace_file.h"
#include "tests/ui/user.h"

namespace warploom::test {

TEST_CASE("A slider runs the kernel again, and a recording is shown only at its own settings") {
  User user;
  user.open_copy(in_tests("scenarios/strided_read/strided_read.toml"));
  CHECK(user.figure("global_load_sectors") == 64);
  user.click("slider stride", 0.75F);
  CHECK(user.figure("global_load_sectors") == 256);
  CHECK(user.figure("measured.global_load_sectors") == 256);
  user.click("slider n", 0.52F);
  CHECK(user.sees("no recording"));
  user.click("nearest recording");
  CHECK(user.sees("recording"));
  CHECK(user.figure("warps") == 8);
}

TEST_CASE("Selecting a warp, a line or a tile selects it everywhere") {
  User user;
  user.open_copy(in_tests("scenarios/vector_add/vector_add.toml"));
  user.click("measured block 2 warp 1");
  CHECK((user.selection().block == 2 && user.selection().warp == 1 && user.selection().tile_block == 2));
  user.click("vector_add.cu line 6");
  CHECK(user.selection().line == 6);
  user.press(ImGuiKey_RightArrow);
  CHECK(user.selection().line == 7);
  user.press(ImGuiKey_LeftArrow);
  CHECK(user.selection().line == 6);
  user.click("tile 3");
  CHECK((user.selection().block == 3 && user.selection().warp == 0));
  CHECK(user.gui->session.explorer()->lanes_on_tile(3, 0) == 0xff);
  CHECK(user.gui->session.explorer()->lanes_on_tile(2, 0) == 0);
}

TEST_CASE("A broken edit leaves the last result up, can be undone, and is not lost unasked") {
  User user;
  user.open_copy(in_tests("scenarios/divergence/divergence.toml"));
  user.click("Edit");
  user.click("editor");
  user.press(ImGuiKey_Home, ImGuiMod_Ctrl);
  user.type("@");
  CHECK_THAT(user.gui->session.problem().english(), ContainsSubstring("divergence.cu:1"));
  CHECK(user.sees("error on line 1"));
  CHECK(user.figure("warps") == 8);
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK(user.gui->session.problem().empty());
  user.type("// 你好");
  user.press(ImGuiKey_O, ImGuiMod_Ctrl);
  user.enter_path(in_tests("scenarios/vector_add/vector_add.toml"));
  user.click("Cancel");
  user.click("Save");
  CHECK(user.folder.read("divergence.cu").starts_with("// 你好"));
}

TEST_CASE("Stepping back takes a store back") {
  User user;
  user.open(user.folder.write(
      "twice.cu",
      "__global__ void twice(int* data) {\n  __shared__ float half[128];\n  half[threadIdx.x] = threadIdx.x / 2.0f;\n"
      "  __syncthreads();\n  data[blockIdx.x * 128 + threadIdx.x] = 100 + 2 * half[127 - threadIdx.x];\n}\n"));
  user.click("Values");
  user.press(ImGuiKey_End);
  CHECK((user.sees("data[3] = 224") && user.sees("half[3] = 1.5")));
  user.press(ImGuiKey_LeftArrow);
  user.press(ImGuiKey_LeftArrow);
  CHECK((user.sees("data[3] = 0") && user.sees("half[3] = 1.5")));
  user.press(ImGuiKey_Home);
  CHECK(user.sees("half[3] = ?"));
}

TEST_CASE("A finding leads to its line, warp and moment, and saving the file elsewhere mends it") {
  User user;
  const std::string start =
      "__global__ void fill(int* out, int n) {\n  int i = blockIdx.x * blockDim.x + threadIdx.x;\n";
  const os::Path source = user.folder.write("fill.cu", start + "  out[i + 1] = i;\n}\n");
  user.open(source);
  user.click("finding 0");
  CHECK((user.selection().line == 3 && user.selection().block == 7 && user.selection().warp == 3 &&
         user.selection().cycle > 0));
  user.folder.write("fill.cu", start + "  out[i] = i;\n}\n");
  user.gui->session.reload_if_changed();
  user.settle();
  CHECK(user.sees("No findings"));
}

TEST_CASE("A pinned run is compared with the next, and a sweep leads to its points") {
  User user;
  user.open_copy(in_tests("scenarios/strided_read/strided_read.toml"));
  user.click("Compare");
  user.click("Pin this run");
  user.click("parameter");
  user.click("stride");
  const std::optional<app::Sweep>& sweep = user.gui->session.sweep_of("stride").value;
  REQUIRE(sweep);
  CHECK(sweep->points.front().figures.at("measured.global_load_sectors").real == 32);
  user.click("point 8");
  CHECK(user.run().settings.at("stride").real == 8);
  CHECK(user.sees("global_load_sectors × 4"));
}

TEST_CASE("A view and a run can be exported") {
  User user;
  user.open_copy(in_tests("scenarios/vector_add/vector_add.toml"));
  user.press(ImGuiKey_5);
  CHECK(user.gui->choices.view == app::ViewKind::memory);
  user.click("export");
  user.click("This view, as a picture…");
  user.enter_path(user.folder.path("view.png"));
  CHECK(user.folder.read("view.png").starts_with("\x89PNG"));
  user.click("export");
  user.click("The run, as a trace…");
  user.enter_path(user.folder.path("run.wlt"));
  CHECK(app::load_runs(user.folder.path("run.wlt")).front().main.simulated->trace.cycles ==
        trace_of(user.run()).cycles);
}

TEST_CASE("A pasted fragment becomes a kernel, a form and a scenario") {
  User user;
  user.open_copy(in_tests("scenarios/vector_add/vector_add.toml"));
  ImGui::SetClipboardText(
      "int i = blockIdx.x * blockDim.x + threadIdx.x;\nif (i < n) out[i] = in[i] + 1;\nadd<<<2, 64>>>(in, out, n);");
  user.press(ImGuiKey_V, ImGuiMod_Ctrl);
  CHECK(user.figure("warps") == 4);
  user.click("contents of in");
  user.type("2");
  CHECK(user.sum_of("out") == 3 * 128);
  user.click("type of out");
  user.click("i16");
  CHECK(user.figure("global_store_sectors") == 8);
  user.click("Save as a scenario…");
  user.enter_path(user.folder.path("mine.toml"));
  CHECK_THAT(user.folder.read("mine.cu"), ContainsSubstring("short* out"));
  CHECK(trace_of(run_file(user.folder.path("mine.toml"))).buffers.front().sum == 3 * 128);
  CHECK(user.gui->preferences.recent.front() == user.folder.path("mine.toml"));
}

TEST_CASE("A student sees the verdict change as they edit") {
  User user;
  user.open_copy(in_tests("../scenarios/exercises/1_guard/task.toml"));
  CHECK(user.sees("This does not pass yet"));
  user.gui->session.edit("starter.cu", user.folder.read("answer.cu"));
  user.settle();
  CHECK(user.sees("This passes"));
}

}  // namespace warploom::test
