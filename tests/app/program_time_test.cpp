// Which of a program's launches are timed, and what the others are given.
#include "tests/support/programs.h"

namespace warploom::test {
namespace {

std::vector<runtime::HostEvent> launches_in(const std::string& program) {
  std::vector<runtime::HostEvent> events = run_program(in_tests("programs/" + program + ".cu")).record.events;
  std::erase_if(events, [](const auto& it) { return it.kind != runtime::HostEvent::Kind::launch; });
  return events;
}

}  // namespace

TEST_CASE("Program time: a launch takes an earlier one's time only if it did the same") {
  const std::vector<runtime::HostEvent> launches = launches_in("sweeps_of_time");
  constexpr size_t kFirstSeries = 60;
  REQUIRE(launches.size() == kFirstSeries + 9);
  CHECK(launches[kFirstSeries - 1].is_estimated);
  for (size_t first = kFirstSeries; first < launches.size(); first += 3) {
    CAPTURE(first);
    CHECK(double(*launches[first + 1].cycles) > 1.15 * double(*launches[first].cycles));
    CHECK(launches[first + 2].cycles == launches[first].cycles);
    CHECK(!launches[first + 2].is_estimated);
  }
}

TEST_CASE("Program time: a small carveout leaves room for fewer blocks") {
  const std::vector<runtime::HostEvent> launches = launches_in("residence");
  CHECK(*launches.at(1).cycles > 3 * *launches.at(0).cycles);
}

}  // namespace warploom::test
