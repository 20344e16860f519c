// Hunting bugs in the real window.
#include "tests/ui/user.h"

namespace warploom::test {
namespace {

const debug::Sight& sight_of(User& user) {
  const debug::Sight* sight = user.gui->session.debugging().sight();
  REQUIRE(sight != nullptr);
  return *sight;
}

std::pair<int, int> line_and_round(User& user) { return {sight_of(user).calls.front().line, sight_of(user).round}; }

void enter(User& user, const std::string& field, const std::string& text) {
  user.click(field);
  user.type(text);
  user.press(ImGuiKey_Enter);
}

std::string with_replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace

TEST_CASE("Window: from a running sum's wrong output to its bug") {
  User user;
  const std::string right = os::read_file(in_tests("scenarios/running_sum/running_sum.cu"), 1 << 20);
  user.folder.write("running_sum.cu", with_replaced(right, "t >= gap", "t > gap"));
  user.open(user.folder.write("sum.toml", os::read_file(in_tests("scenarios/running_sum/running_sum.toml"), 1 << 20)));
  CHECK(errors_of(user.run()) == std::vector<std::string>{"wrong_output:0"});

  user.click("Output");
  CHECK(user.sees("out[0]"));
  user.click("wrong out[1]");
  CHECK(user.sees("in[1] = 2: as it was before the launch"));
  CHECK(!user.sees("in[0] = 1: as it was before the launch"));

  // The first round should have added it.
  user.click("sums[1] = 2: line 10, round 1, thread 1");
  CHECK(line_and_round(user) == std::pair(10, 1));
  CHECK(user.sees("thread 1: earlier = 0"));
  CHECK(user.sees("thread 2: earlier = 2"));
  for (int i = 0; i < 2; ++i) user.press(ImGuiKey_LeftArrow);
  CHECK(line_and_round(user) == std::pair(8, 1));
  user.point_at("gap on line 6");
  CHECK(user.sees("lane 1: gap = 1"));
  enter(user, "watch", "t > gap");
  enter(user, "watch", "sums[t - gap]");
  CHECK(user.sees("thread 1: t > gap = false"));
  CHECK(user.sees("thread 1: sums[t - gap] = 1"));

  // It is the same in every round.
  user.click("gutter 10");
  enter(user, "condition 10", "t >= gap && earlier == 0 && gap > 2");
  CHECK(line_and_round(user) == std::pair(10, 3));
  CHECK(user.gui->session.debugging().thread() == 4);
  user.press(ImGuiKey_F8);
  CHECK(user.gui->session.debugging().thread() == 8);
  user.click("Back to the last breakpoint or watchpoint");

  // The debugger stays where it was while the source is mended. One watch goes, to leave room for every variable.
  user.click("unwatch t > gap");
  user.gui->session.edit("running_sum.cu", right);
  user.settle();
  CHECK(line_and_round(user) == std::pair(10, 3));
  CHECK(user.sees("thread 4: earlier = 1"));
  CHECK_THAT(errors_of(user.run()), IsEmpty());
}

TEST_CASE("Window: Show me goes to the thread, the line and the round of a finding") {
  User user;
  user.folder.write("k.cu", R"(__global__ void k(int* out) {
  for (int row = 0; row < 5; ++row)
    if (threadIdx.x > 35)
      out[blockIdx.x * 20 + row * 8 + threadIdx.x] = 1;
})");
  user.open(user.folder.write(
      "k.toml", "source = 'k.cu'\ngrid = 2\nblock = 40\nargs = [{ name = 'out', type = 'i32', count = 82 }]"));
  REQUIRE(user.run().findings().at(0).kind == FindingKind::out_of_bounds);
  user.click("Show me");
  CHECK(sight_of(user).position.block == 1);
  CHECK(line_and_round(user) == std::pair(4, 4));
  CHECK(user.gui->session.debugging().thread() == 38);
  CHECK(user.sees("inactive thread 35"));
}

TEST_CASE("Window: Show me on a verdict goes to the write of the first wrong element") {
  User user;
  const std::string answer = "__global__ void k(int* out, int n) {\n  int i = threadIdx.x;\n  out[i] = i % n;\n}";
  user.folder.write("answer.cu", answer);
  user.folder.write("starter.cu", with_replaced(answer, "% n", "% 8"));
  user.open(user.folder.write("task.toml", R"(source = "answer.cu"
grid = 1
block = 32
params = { n = 8 }
args = [{ name = "out", type = "i32", count = 32 }, { name = "n", type = "i32", value = "n" }]
check = { starter = "starter.cu", settings = [{ n = 5 }] })"));
  user.click("Show me");
  CHECK(line_and_round(user).first == 3);
  CHECK(user.gui->session.debugging().thread() == 5);
  CHECK(user.sees("out[5] = 5: line 3, thread 5"));
  user.click("Output");
  CHECK(user.sees("wrong out[5]"));
}

TEST_CASE("Window: a lesson's step goes to the round that it names") {
  User user;
  user.folder.write("k.cu", R"(__global__ void k(int* out, int n) {
  for (int i = 0; i < n; ++i) {
    out[32 * i + threadIdx.x] = i;
    __syncthreads();
  }
})");
  user.open(user.folder.write("k.toml", R"(source = "k.cu"
grid = 1
block = 32
args = [{ name = "out", type = "i32", count = 320 }, { name = "n", type = "i32", value = 10 }]
steps = [{ text = "a", view = "memory", line = 3, round = 7 }, { text = "b", view = "debug", line = 3, round = 9 }])"));
  const WarpDetail& warp = *trace_of(user.run()).detail_of(0, 0);
  const Event& event = warp.events.at(user.selection().event);
  CHECK(warp.places.at(event.places)[0].offset / 4 == 6 * 32);
  CHECK(user.selection().cycle == event.cycle);
  user.press(ImGuiKey_PageDown);
  CHECK(user.sees("thread 0: i = 8"));
}

}  // namespace warploom::test
