// warploom-fuzz --TARGET FOLDER [LIBFUZZER'S OPTIONS]. A folder that is not there is made, with the target's seeds.
// libFuzzer passes over an argument that starts with two dashes, and hands it on to its own children.
#include "sim/core/error.h"
#include "sim/os/files.h"
#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerRunDriver(int* count, char*** arguments, int (*test)(const uint8_t*, size_t));

namespace {

const warploom::test::FuzzTarget* target = nullptr;

int try_one(const uint8_t* bytes, size_t size) try {
  target->read({reinterpret_cast<const char*>(bytes), size});
  return 0;
} catch (const warploom::InputError&) {
  return 0;
}

}  // namespace

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): an exception is a find
  using namespace warploom;
  const std::string wanted = count > 2 && std::string_view(arguments[1]).starts_with("--") ? arguments[1] + 2 : "";
  if (!test::fuzz_targets().contains(wanted)) {
    for (const auto& [name, it] : test::fuzz_targets()) fmt::print("{}\n", name);
    return 2;
  }
  target = &test::fuzz_targets().at(wanted);
  if (const os::Path folder = arguments[2]; arguments[2][0] != '-' && !exists(folder)) {
    const std::vector<std::string> seeds = target->seeds();
    create_directories(folder);
    for (size_t i = 0; i < seeds.size(); ++i) os::write_file(folder / fmt::format("seed-{}", i), seeds[i]);
  }
  return LLVMFuzzerRunDriver(&count, &arguments, try_one);
}
