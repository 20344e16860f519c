#include "tests/support/examples.h"

#include "tests/support/support.h"

namespace warploom::test {
namespace {

std::vector<Finding> findings_of(const Example& example) {
  return run_source(example.source, example.launch, {.simulation = {.instruction_budget = 1'000'000}}).findings();
}

}  // namespace

TEST_CASE("Each kernel in the manual's findings gets the message shown, and its cure works") {
  for (const char* page : {"findings.md", "advice.md"}) {
    if (!exists(in_tests("../docs") / page)) continue;
    for (const Example& example : examples_in(page)) {
      INFO(example.source);
      std::vector<std::string> messages;
      for (const Finding& it : findings_of(example)) {
        if (name_of(it.kind) == example.kind) messages.push_back(it.message.english());
      }
      CAPTURE(messages, example.message);
      CHECK(std::ranges::count(messages, example.message) > 0);

      for (const Finding& it : findings_of(example.mended())) {
        INFO("after the cure: " << it.message.english());
        CHECK((name_of(it.kind) != example.kind && it.severity != Severity::error));
      }
    }
  }
}

}  // namespace warploom::test
