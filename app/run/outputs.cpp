#include "app/run/outputs.h"

#include <cmath>
#include <cstring>

namespace warploom::app {

void compare_with(BufferResult& output, std::vector<std::byte> expected, const Scenario& scenario) {
  output.expected = std::move(expected);
  output.wrong.clear();
  const size_t size = bytes_of(output.element);
  for (uint64_t i = 0; i < output.count(); ++i) {
    if (std::memcmp(&output.got[i * size], &output.expected[i * size], size) == 0) continue;
    const double got = load_element(output.element, &output.got[i * size]);
    const double wanted = load_element(output.element, &output.expected[i * size]);
    const bool is_close =
        (std::isnan(got) && std::isnan(wanted)) ||
        (std::isfinite(wanted) && std::abs(got - wanted) <= scenario.atol + scenario.rtol * std::abs(wanted));
    if (!is_float(output.element) || !is_close) output.wrong.push_back(i);
  }
}

Finding finding_about(const BufferResult& output, const std::string& file) {
  const uint64_t first = output.wrong.front();
  const Message message("expected.wrong"_id, {{"element", fmt::format("{}[{}]", output.name, first)},
                                              {"got", output.got_at(first)},
                                              {"expected", output.expected_at(first)},
                                              {"wrong", output.wrong.size()},
                                              {"count", output.count()}});
  return {.kind = FindingKind::wrong_output, .file = file, .message = message, .buffer = output.name, .index = first};
}

}  // namespace warploom::app
