#include "app/files/exports.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using Errors = std::vector<std::string>;

app::Run run_body(const std::string& body, int blocks = 1, const app::RunOptions& options = {}) {
  return run_source("__global__ void k(int* out) { int t = threadIdx.x; __shared__ int cells[64];\n" + body + "\n}",
                    fmt::format("grid = {}\nblock = 64\nargs = [{{ name = 'out', type = 'i32', count = 64 }}]", blocks),
                    options);
}

bool has(const app::Run& run, std::string_view kind, Severity severity) {
  return std::ranges::any_of(run.findings(),
                             [&](const Finding& it) { return name_of(it.kind) == kind && it.severity == severity; });
}

}  // namespace

TEST_CASE("An access before the start names its thread and element, and repeats are folded") {
  const Finding finding = run_body("out[t - 2] = t;").findings().front();
  CHECK(finding.kind == FindingKind::out_of_bounds);
  CHECK(finding.index == -2);
  CHECK(finding.count == 2);
  CHECK_THAT(finding.message.english(),
             ContainsSubstring("Thread 0 of block 0 writes out[-2], which is before its start"));
}

TEST_CASE("A race needs a conflict that nothing puts in order") {
  CHECK(errors_of(run_body("cells[t] = t + 1; __syncthreads(); cells[t ^ 32] = 9; out[t] = cells[t];")) ==
        Errors{"race:2"});
  CHECK(errors_of(run_body("cells[t] = t; __syncwarp(); out[t] = cells[t ^ 1];")).empty());
  CHECK(errors_of(run_body("cells[t] = t; __syncwarp(); out[t] = cells[t ^ 32];")) == Errors{"race:2"});
  CHECK(errors_of(run_body("out[t] = blockIdx.x + 1;", 2)) == Errors{"race:2"});
  CHECK(errors_of(run_body("atomicAdd(out, t);", 2)).empty());
  CHECK(has(run_body("out[0] = 7;"), "race", Severity::warning));
}

TEST_CASE("Waiting for ever is told from running out of instructions") {
  CHECK(errors_of(run_body("if (t < 16) __syncwarp(); else __syncthreads(); out[t] = t;")) == Errors{"barrier:2"});
  CHECK(errors_of(run_body("do __syncthreads(); while (*(volatile int*)out == 0);")) == Errors{"hang:2"});
  CHECK(errors_of(run_body("for (int x = 1; x != 0; x += 2 * (out[t] + 1)) cells[t] = x; out[t] = cells[t];", 1,
                           {.simulation = {.instruction_budget = 100'000}})) == Errors{"limit:2"});
  CHECK(errors_of(run_body("if (blockIdx.x == 1) atomicExch(out, 1); while (atomicAdd(out, 0) == 0) {}", 2)).empty());
  CHECK(errors_of(run_body("assert(t < 40);")) == Errors{"assert:2"});
}

TEST_CASE("Waste gets a warning, and a line that vanished a note") {
  CHECK(has(run_body("out[t % 8 * 8] = 1;"), "wasted_sectors", Severity::warning));
  CHECK(has(run_body("cells[t % 2 * 32 + t / 2] = t; __syncthreads(); out[t] = cells[t];"), "bank_conflicts",
            Severity::warning));
  CHECK(has(run_body("if (t < 40) out[t] = 1;"), "unwritten_output", Severity::warning));
  CHECK(run_body("out[t] = t;").findings().empty());
  const std::string unused = "int x = out[t];\nout[t] = t;";
  CHECK(has(run_body(unused), "optimised_away", Severity::note));
  const app::Run as_written = run_body(unused, 1, {.as_written = true});
  CHECK(as_written.findings().empty());
  CHECK_THAT(app::to_json(as_written), ContainsSubstring("\"global_load_requests\": 2"));
}

TEST_CASE("What is not simulated is refused by name and line") {
  CHECK_THROWS_WITH(run_body(R"(asm volatile("multimem.st.relaxed.gpu.b32 [%0], 1;" :: "l"(out)); out[t] = 1;)"),
                    ContainsSubstring("k.cu:2") && ContainsSubstring("multimem"));
}

TEST_CASE("An unmasked tile past the end is a finding at the user's line") {
  const auto run = [](const std::string& copy) {
    return run_source(
        "#include <cuda_tile.h>\nnamespace ct = cuda::tiles;\n__tile_global__ void k(float* a) {\n"
        "ct::partition_view v{ct::tensor_span{a, ct::extents{100}}, ct::shape<64>{}};\n" +
            copy + "\n}",
        "grid = 1\nargs = [{ name = 'a', type = 'f32', count = 100 }]");
  };
  CHECK(errors_of(run("v.store_masked(v.load(1), 0);")) == Errors{"out_of_bounds:5"});
  CHECK(errors_of(run("v.store(v.load_masked(0), 1);")) == Errors{"out_of_bounds:5"});
  CHECK(errors_of(run("v.store_masked(v.load_masked(1), 1);")).empty());
}

TEST_CASE("The report is the same on any number of host threads, and outputs with any timing") {
  const auto report = [](const std::string& store, int threads, launch::Timing timing) {
    return run_source(
        "__global__ void k(int* a) { int i = blockIdx.x * 256 + threadIdx.x; " + store + " }",
        "grid = 8000\nblock = 256\nargs = [{ name = 'a', type = 'i32', count = 2048001, init = 'i % 5' }]",
        {.simulation = {.timing = timing, .host_threads = threads}});
  };
  const std::string store = GENERATE("a[i] += i;", "a[i + 1] = a[i] + 1;");
  const app::Run serial = report(store, 1, launch::Timing::off);
  CHECK(app::to_json(report(store, 5, launch::Timing::off)) == app::to_json(serial));
  CHECK(trace_of(report(store, 5, launch::Timing::full)).buffers[0].crc32 == trace_of(serial).buffers[0].crc32);
}

}  // namespace warploom::test
