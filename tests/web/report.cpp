// The browser's engine under node: report.js CACHE SCENARIO... prints what `warploom run --json` would of each.
// It has no compiler, so the cache must have been prepared.
#include <cstdio>
#include <span>

#include "app/files/exports.h"
#include "app/files/opened.h"

int main(int count, char** arguments) {
  using namespace warploom;
  app::Runner runner({{}, {.cache = arguments[1]}});
  app::RunOptions options;
  for (const char* file : std::span(arguments + 2, arguments + count)) {
    try {
      const app::Opened opened(file, 1 << 30);
      options.changes = opened.settings;
      fmt::print("{}", to_json(runner.simulate(opened.scenario, opened.profile(""), options)));
    } catch (const InputError& error) {
      fmt::print(stderr, "{}: {}\n", file, error.message.english());
      return 2;
    }
  }
}
