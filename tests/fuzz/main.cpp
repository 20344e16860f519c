// warploom-fuzz TARGET FOLDER [LIBFUZZER'S OPTIONS]: puts the target's seeds in the folder, and fuzzes from there.
#include "gpu/host/files.h"
#include "sim/core/error.h"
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
  if (count < 3 || !test::fuzz_targets().contains(arguments[1])) {
    for (const auto& [name, it] : test::fuzz_targets()) fmt::print("{}\n", name);
    return 2;
  }
  target = &test::fuzz_targets().at(arguments[1]);
  if (const host::Path folder = arguments[2]; !exists(folder)) {
    const std::vector<std::string> seeds = target->seeds();
    create_directories(folder);
    for (size_t i = 0; i < seeds.size(); ++i) host::write_file(folder / fmt::format("seed-{}", i), seeds[i]);
  }
  arguments[1] = arguments[0];
  ++arguments;
  --count;
  return LLVMFuzzerRunDriver(&count, &arguments, try_one);
}
