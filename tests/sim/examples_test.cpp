#include "tests/support/examples.h"

#include <set>

#include "tests/support/support.h"

namespace warploom::test {
namespace {

std::vector<Finding> findings_of(const Example& example) {
  return run_source(example.source, example.launch, {.simulation = {.instruction_budget = 1'000'000}}).findings();
}

}  // namespace

TEST_CASE("Every kind of finding has an example in the manual") {
  std::set<std::string> shown;
  for (const char* page : {"findings.md", "advice.md", "host-findings.md"}) {
    for (const Example& example : examples_in(page)) shown.insert(example.kind);
  }
  for (const FindingTraits& kind : finding_kinds()) {
    INFO(kind.name);
    CHECK(shown.contains(std::string(kind.name)));
  }
}

TEST_CASE("Each kernel in the manual's findings gets the message shown, and its cure works") {
  for (const char* page : {"findings.md", "advice.md"}) {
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
