// The table of views, as lessons, the command line and the manual use it.
#include "app/course/proof.h"
#include "app/installed/installed.h"
#include "app/scenario/view_kind.h"
#include "tests/support/support.h"

namespace warploom::test {

TEST_CASE("Views: the help and the manual name every one") {
  const std::string help = warploom({"shot", "--help"}).output;
  const std::string manual = os::read_file(in_tests("../docs/window.md"), 1 << 20);
  for (const app::ViewTraits& view : app::kViews) {
    CHECK(app::view_named(view.name) == view.kind);
    CHECK_THAT(help, ContainsSubstring(std::string(view.name)));
    CHECK_THAT(manual, ContainsSubstring(fmt::format("`{}`", view.name)));
  }
  CHECK_THAT(
      warploom({"shot", in_tests("scenarios/vector_add/vector_add.toml"), "--view", "banks", "-o", "a.png"}).errors,
      ContainsSubstring("there is no view 'banks'. There are overview, mapping, "));
}

TEST_CASE("Views: a lesson that names an unknown one opens, and fails its proof") {
  const auto scenario = scenario_of("__global__ void nothing() {}", R"(
    grid = 1
    block = 32
    steps = [{ view = "memory" }, { view = "banks" }, {}])");
  CHECK(scenario->steps[0].view == app::ViewKind::memory);
  CHECK(scenario->steps[1].view == app::ViewKind::overview);
  const std::vector<app::Tested> results = app::prove({scenario, runner(), {}, app::load_profile("h100"), {}});
  REQUIRE(results.size() >= 3);
  CHECK((results[0].holds && !results[1].holds && results[2].holds));
  CHECK_THAT(results[1].text.english(), ContainsSubstring("step 2: there is no view 'banks'"));
}

}  // namespace warploom::test
