// Limits, users' text, and what a full disk, a kill or a second copy can do.
#include <fstream>
#include <future>
#include <nlohmann/json.hpp>

#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using Arguments = std::vector<std::string>;

const std::string kCopy = "__global__ void k(int* a) { a[threadIdx.x] = threadIdx.x; }";
const std::string kShape = "source = 'k.cu'\ngrid = 1\nblock = 32\n";
const std::string kBuffer = "args = [{ name = 'a', type = 'i32', count = 32 }]\n";

// `setup` is for the shell that starts it.
os::Process::Ending warploom_after(const std::string& setup, Arguments arguments,
                                   const os::Process::Options& options = {}) {
  arguments.insert(arguments.begin(), {"sh", "-c", setup + R"(; exec "$0" "$@")", os::program_folder() / "warploom"});
  return os::Process(arguments, options).wait();
}

std::string write_kernel(const Folder& folder, const std::string& source = kCopy,
                         const std::string& launch = kShape + kBuffer) {
  folder.write("k.cu", source);
  return folder.write("k.toml", launch);
}

}  // namespace

TEST_CASE("Past a limit, the refusal takes little memory or time and names its flag") {
  const Folder folder;
  const auto refusal = [&](Arguments arguments, int status = 2) {
    arguments.insert(arguments.begin(), "run");
    const auto ending = warploom_after("ulimit -t 20", arguments, {.memory_bytes = uint64_t{1} << 30});
    CHECK(ending.status == status);
    return ending.errors + ending.output;
  };
  const auto of_launch = [&](const std::string& launch) { return refusal({write_kernel(folder, kCopy, launch)}); };
  const auto sparse = [&](const char* name, uint64_t bytes) {
    std::filesystem::resize_file(folder.write(name, ""), bytes);
  };
  CHECK_THAT(of_launch(kShape + "args = [{ name = 'a', type = 'i32', count = 1e10 }]"),
             ContainsSubstring("--max-memory"));
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // which cannot run under a cap on memory
  CHECK_THAT(of_launch(kShape + "args = [{ name = 'a', type = 'i32', count = 1e9 }]"), ContainsSubstring("no room"));
#endif
  CHECK_THAT(of_launch("source = 'k.cu'\ngrid = [1e9, 1000]\nblock = 32\n" + kBuffer),
             ContainsSubstring("--max-threads"));
  CHECK_THAT(of_launch(kShape + "shared_bytes = '" + std::string(1000, '(') + "'"),
             ContainsSubstring("nests more than"));
  CHECK_THAT(of_launch(kShape + "args = " + std::string(100'000, '[')), ContainsSubstring("nested"));
  CHECK_THAT(of_launch(kShape + std::string(2 << 20, '#')), ContainsSubstring("the limit"));
  CHECK_THAT(of_launch("source = '/dev/zero'\ngrid = 1"), ContainsSubstring("not a plain file"));
  sparse("large.bin", uint64_t{5} << 30);
  CHECK_THAT(of_launch(kShape + "args = [{ name = 'a', type = 'i32', file = 'large.bin' }]"),
             ContainsSubstring("--max-file"));

  const std::string endless = "__global__ void k(volatile int* a) { for (int i = 0;; ++i) a[threadIdx.x] = i; }";
  CHECK_THAT(refusal({write_kernel(folder, endless), "--max-instructions", "100000"}, 1),
             ContainsSubstring("--max-instructions"));
  const std::string runaway =
      "template <int N, long M> struct T { enum { v = T<N - 1, 2 * M>::v + T<N - 1, 2 * M + 1>::v }; };\n"
      "template <long M> struct T<0, M> { enum { v = 0 }; };\n__global__ void k(int* a) { *a = T<40, 0>::v; }";
  CHECK_THAT(refusal({write_kernel(folder, runaway), "--compile-seconds", "0.3"}),
             ContainsSubstring("--compile-seconds"));

  const std::string trace = folder.path("k.wlt");
  sparse("zeros.bin", 2 << 20);
  write_kernel(folder, kCopy, kShape + "args = [{ name = 'a', type = 'i32', file = 'zeros.bin' }]");
  REQUIRE(warploom({"run", folder.path("k.toml"), "--save", trace}).status == 0);
  CHECK_THAT(refusal({trace, "--max-trace", "1"}), ContainsSubstring("--max-trace"));
}

TEST_CASE("A kernel that is given a host address cannot touch it") {
  const uint64_t canary = 7;
  const std::string launch = fmt::format("grid = 1\nblock = 1\nargs = [{{ name = 'p', type = 'u64', value = {} }}]",
                                         reinterpret_cast<uintptr_t>(&canary));
  const char* statement = GENERATE("*(volatile long*)p = 1;", "atomicAdd((int*)p, 1);", "printf(\"%s\", (char*)p);",
                                   "asm volatile(\"st.global.u32 [%0], 1;\" :: \"l\"(p));");
  const app::Run run = run_source(fmt::format("__global__ void k(unsigned long long p) {{ {} }}", statement), launch);
  CAPTURE(statement);
  CHECK(*static_cast<const volatile uint64_t*>(&canary) == 7);
  CHECK(trace_of(run).printed.find('\7') == std::string::npos);
  if (statement[0] != 'p') CHECK(errors_of(run) == Arguments{"out_of_bounds:1"});
}

TEST_CASE("Users' names and text stay text") {
  const Folder folder;
  const std::string name = "=$(touch ran), %s{}.cu";
  folder.write(name, "__global__ void k(int* a) {\n-a[0]; a[threadIdx.x] = 1; printf(\"\\033[2J\\xc2\\x9b\\xff\"); }");
  const std::string scenario =
      folder.write("k.toml", "title = \"\\u001b]0;{}%n\"\nsource = '" + name + "'\ngrid = 1\nblock = 1\n" + kBuffer);
  const auto report = warploom_after("true", {"run", scenario, "--csv", "lines.csv"}, {.folder = folder.path("")});
  CHECK(report.status == 0);
  CHECK_THAT(report.output,
             ContainsSubstring("\\x1b]0;{}%n") && ContainsSubstring("\\x1b[2J\\x9b") && !ContainsSubstring("\x1b"));
  CHECK_THAT(folder.read("lines.csv"), ContainsSubstring("\"'-a[0];"));
  CHECK(nlohmann::json::parse(warploom({"run", scenario, "--json"}).output)["simulated"]["printed"] ==
        "\x1b[2J\u009b\ufffd");
  warploom_after("true", {"check", scenario, name, "--csv", "marks.csv"}, {.folder = folder.path("")});
  CHECK_THAT(folder.read("marks.csv"), ContainsSubstring(R"("'=$(touch ran), %s{}.cu",pass)"));
  CHECK(!exists(os::Path(folder.path("ran"))));
}

TEST_CASE("A save that fails or is killed leaves the old file") {
  const Folder folder;
  const Arguments save{"run", write_kernel(folder), "--save", folder.path("k.wlt")};
  REQUIRE(warploom(save).status == 0);
  const std::string old = folder.read("k.wlt");
  // A cap on a file's size fails a write midway, as a full disk does, and kills unless its signal is ignored.
  const auto full = warploom_after("trap '' XFSZ; ulimit -f 1", save);
  CHECK(full.status == 2);
  CHECK_THAT(full.errors, ContainsSubstring("cannot write"));
  CHECK(std::ranges::distance(std::filesystem::directory_iterator(folder.path(""))) == 3);
  CHECK(warploom_after("ulimit -f 1", save).status > 128);
  CHECK(folder.read("k.wlt") == old);
  CHECK_THAT(warploom_after("exec >/dev/full", {"run", save[1]}).errors, ContainsSubstring("No space left"));
  CHECK(warploom({"run", save[1], "--save", folder.path("k.cu")}).status == 2);
  CHECK(folder.read("k.cu") == kCopy);
}

TEST_CASE("Copies that run at once share a cache and a file, and a damaged cache costs only time") {
  const Folder folder;
  const Arguments run{"run", write_kernel(folder), "--json", "--save", folder.path("k.wlt")};
  const Arguments cache{"WARPLOOM_CACHE=" + folder.path("cache")};
  std::array<std::future<os::Process::Ending>, 4> copies;
  for (auto& copy : copies) copy = std::async(std::launch::async, [&] { return warploom(run, cache); });
  const std::string wanted = warploom(run).output;
  REQUIRE_THAT(wanted, ContainsSubstring("\"sum\": 496"));
  for (auto& copy : copies) CHECK(copy.get().output == wanted);
  CHECK(warploom({"run", folder.path("k.wlt"), "--json"}).output == wanted);

  const os::Path entry = *std::filesystem::directory_iterator(folder.path("cache"));
  const std::string whole = os::read_file(entry, 1 << 20);
  for (const std::string& damaged : {std::string(), whole.substr(0, 500), std::string(whole).replace(500, 4, "oops")}) {
    os::write_file(entry, damaged);
    CHECK(warploom(run, cache).output == wanted);
    CHECK(os::read_file(entry, 1 << 20) == whole);
  }
  CHECK(warploom(run, {"WARPLOOM_CACHE=" + folder.path("k.cu")}).output == wanted);
}

TEST_CASE("With no toolkit, doctor gives one command that fetches what the project is tested with") {
  const Folder folder;
  const std::string said =
      warploom({"doctor"}, {"WARPLOOM_CUDA=/nowhere", "XDG_DATA_HOME=" + folder.path("it's")}).output;
  CHECK_THAT(said, ContainsSubstring("--target '" + folder.path("it'\\''s/warploom/cuda'")));
  std::ifstream list(in_tests("../environment.yml"));
  int packages = 0;
  for (std::string word; list >> word;) {
    if (!word.starts_with("nvidia-")) continue;
    CHECK_THAT(said, ContainsSubstring("'" + word + "'"));
    ++packages;
  }
  CHECK(packages > 0);
}

}  // namespace warploom::test
