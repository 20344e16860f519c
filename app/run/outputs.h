// What a launch left in its buffers, whole, beside what the scenario says that it should have left.
#pragma once

#include <algorithm>

#include "app/scenario/job.h"
#include "sim/trace/finding.h"

namespace warploom::app {

struct BufferResult {
  std::string name;
  Element element = Element::f32;
  std::span<const std::byte> got;
  std::vector<std::byte> expected;  // empty if nothing is
  std::vector<uint64_t> wrong;      // the elements that differ, in order

  uint64_t count() const { return got.size() / bytes_of(element); }
  std::string got_at(uint64_t index) const { return format_element(element, &got[index * bytes_of(element)]); }
  std::string expected_at(uint64_t index) const {
    return format_element(element, &expected[index * bytes_of(element)]);
  }
  bool is_wrong(uint64_t index) const { return std::ranges::binary_search(wrong, index); }
};

struct Outputs {
  std::shared_ptr<const PlacedInputs> memory;
  std::vector<BufferResult> buffers;  // as the job has them
};

// Integers must be exact, and reals within the scenario's tolerance.
void compare_with(BufferResult& output, std::vector<std::byte> expected, const Scenario& scenario);
// Names the first wrong element. There must be one.
Finding finding_about(const BufferResult& output, const std::string& file);

}  // namespace warploom::app
