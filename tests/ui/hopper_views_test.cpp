// The views that only some kernels have: the roofline, copies, matrices, stages and clusters.
#include "app/course/course.h"
#include "sim/analysis/cluster.h"
#include "tests/ui/user.h"

namespace warploom::test {
namespace {

class Student : public User {
 public:
  Student(int lesson, size_t step) {
    open(app::bundled_lessons().at(lesson - 1).path);
    gui->session.go_to_step(step - 1);
    settle();
  }

  app::Explorer& explorer() { return *gui->session.explorer(); }
  const ptx::Instruction& instruction() {
    const app::Side& side = *explorer().threads()->simulated;
    return side.kernel()->instruction(explorer().warp_in(side)->events[selection().event].instruction);
  }
  ui::Rect place_of(const std::string& name) const { return gui->canvas.landmarks.at(name); }
};

}  // namespace

TEST_CASE("Special views: each is offered only for a kernel that has such things") {
  Student student(2, 1);
  CHECK((!student.sees("Roofline") && !student.sees("Copies") && !student.sees("Matrices")));
  student.open(app::bundled_lessons().at(20).path);
  CHECK((student.sees("Roofline") && !student.sees("Copies") && student.sees("Matrices")));
  student.click("Roofline");
  // The measured time includes the launch, so its point lies lower.
  CHECK(student.place_of("measured by l2").x == student.place_of("simulated by l2").x);
  CHECK(student.place_of("measured by l2").y > student.place_of("simulated by l2").y);
}

TEST_CASE("Special views: a box flies from its start to its landing, and its swizzle spares seven passes") {
  Student student(22, 1);
  CHECK((student.sees("swizzle 0 in 8 passes") && student.sees("swizzle 128 in 1 passes")));
  student.click("copy 3");
  CHECK((student.selection().warp == 4 && student.selection().line == 23));
  const float start = student.place_of("copy on its way").x;
  const AsyncEvent copy = trace_of(student.run()).detail_of(0)->operations.at(student.gui->choices.copy);
  CHECK(copy.corner[1] == 64);
  student.explorer().select_cycle((student.selection().cycle + copy.end_cycle) / 2);
  student.settle();
  CHECK(student.place_of("copy on its way").x > start);
  student.press(ImGuiKey_End);
  student.explorer().select_cycle(double(*trace_of(student.run()).cycles));
  student.settle();
  CHECK(student.sees("copy landed"));
  CHECK(student.explorer().owners(*student.run().main.simulated, "a").of(64 * 384)->block == 2);
}

TEST_CASE("Special views: a click on a matrix lists what that lane holds, as PTX's manual has it") {
  Student student(21, 4);
  CHECK((student.sees("holds D[0][0]") && student.sees("holds D[8][1]") && student.sees("holds D[0][8]")));
  student.click("matrix D", 0.04F);  // column 2, at the edge between rows 31 and 32
  const bool is_row_32 = student.gui->choices.holder >= 64;
  CHECK(student.gui->choices.holder == (is_row_32 ? 65 : 61));
  CHECK(student.sees(is_row_32 ? "holds D[32][2]" : "holds D[31][2]"));
  CHECK(student.sees(is_row_32 ? "holds D[40][3]" : "holds D[23][3]"));
  const int event = student.selection().event;
  student.click("Previous matrix instruction");
  CHECK((student.selection().event != event && student.instruction().is(ptx::Opcode::wgmma)));
}

TEST_CASE("Special views: the timeline has a pipeline's stages, and knows its producer") {
  using enum analysis::Pipeline::Role;
  Student student(22, 4);
  CHECK((student.sees("stage 1") && !student.sees("stage 2") && student.sees("wgmma")));
  const analysis::Pipeline& pipeline = student.explorer().pipeline();
  CHECK(pipeline.roles == std::vector{consumer, consumer, consumer, consumer, producer});
  const analysis::Pipeline::Stage& stage = pipeline.stages.at(0);
  REQUIRE((stage.filling.size() == 3 * 2 && stage.in_use.size() == 3 * 4));
  for (const analysis::Pipeline::Stretch& use : stage.in_use) {
    CHECK(use.start < use.end);
    for (const analysis::Pipeline::Stretch& fill : stage.filling)
      CHECK((fill.end <= use.start || use.end <= fill.start));
  }
}

TEST_CASE("Special views: the chip has the selected block's cluster, and whose shared memory it reads") {
  Student student(23, 1);
  const auto traffic =
      analysis::traffic_with_peers(*student.run().main.simulated->kernel(), trace_of(student.run()), 1);
  REQUIRE(traffic.size() == 4);
  CHECK((traffic[0].read == 512 && traffic[1].read == 0 && traffic[2].read == 512 && traffic[3].read == 0));
  student.click("rank 3");
  CHECK(student.selection().block == 3);
}

TEST_CASE("Special views: a tile's load leads to its copy, and its multiply to a matrix instruction") {
  Student student(20, 1);
  student.explorer().select_tile_line(25);
  student.settle();
  CHECK((student.sees("became mul") && student.sees("became add")));
  student.gui->session.go_to_step(3);
  student.settle();
  CHECK(student.selection().block == 4);
  student.click("became cp");
  CHECK((student.gui->choices.view == app::ViewKind::copies && student.selection().block == 4));
  CHECK(student.instruction().has("tensor"));
  student.click("Tile");
  student.explorer().select_tile(4, 0);
  student.explorer().select_tile_line(25);
  student.settle();
  student.click("became mma");
  CHECK((student.gui->choices.view == app::ViewKind::matrices && student.instruction().is(ptx::Opcode::mma)));
}

}  // namespace warploom::test
