// A correct kernel gets a first launch that does its work, and a wrong one still shows its mistake.
#include "app/files/scenario_file.h"
#include "app/guess/guess.h"
#include "app/guess/mend.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

app::Run first_run_of(const os::Path& source, const app::Settings& changes = {}) {
  const app::FileReader read = app::files_beside(source);
  const Profile gpu = app::load_profile("h100");
  const app::Draft draft =
      app::mended(app::guess_for_file(source.filename(), read, ""), read, runner().compiler(), gpu);
  return runner().simulate(app::parse_scenario("first.toml", draft.to_toml(), read), gpu,
                           {.changes = changes, .simulation = {.timing = launch::Timing::off}});
}

app::Run first_run_named(const std::string& name, const app::Settings& changes = {}) {
  return first_run_of(in_tests("own_kernels/" + name + ".cu"), changes);
}

const BufferSummary& buffer_in(const app::Run& run, const std::string& name) {
  const auto found = std::ranges::find(trace_of(run).buffers, name, &BufferSummary::name);
  REQUIRE(found != trace_of(run).buffers.end());
  return *found;
}

std::vector<int64_t> shape_in(const app::Run& run, const std::string& name) {
  return std::ranges::find(run.main.arrays, name, &app::Sides::Array::name)->shape;
}

}  // namespace

TEST_CASE("Own kernels: each gets a first launch with no error, which fills its output") {
  const auto [name, output, blocks, threads] = GENERATE(table<const char*, const char*, uint64_t, uint64_t>({
      {"bfs", "found", 8, 128},          {"block_sums", "partial", 4, 256},
      {"blur", "blurred", 16, 256},      {"bodies", "force", 4, 128},
      {"brightness", "out", 16, 256},    {"byte_counts", "counts", 8, 128},
      {"constant_mask", "out", 9, 1024}, {"ell", "y", 8, 128},
      {"halo", "out", 64, 16},           {"heat_3d", "next", 8, 512},
      {"letters", "histo", 8, 128},      {"macro_device", "x", 1, 32},
      {"merge", "C", 16, 128},           {"row_softmax", "out", 64, 128},
      {"running_sum", "out", 1, 64},     {"sparse_product", "y", 8, 128},
      {"tiled_product", "C", 4, 1024},   {"transpose", "out", 4, 256},
      {"two_for_each", "out", 1, 128},   {"vowels", "counts", 8, 128},
      {"warp_per_row", "y", 16, 128},    {"with_main", "out", 4096, 256},
  }));
  CAPTURE(name);
  const app::Run run = first_run_named(name);
  CHECK_THAT(errors_of(run), IsEmpty());
  CHECK(buffer_in(run, output).sum > 0);
  CHECK(trace_of(run).shape.grid.volume() == blocks);
  CHECK(trace_of(run).shape.block.volume() == threads);
}

TEST_CASE("Own kernels: sizes are formulas, so they follow the sliders") {
  using app::Number;
  const app::Run blur = first_run_named("blur", {{"reach", Number::of(5)}, {"rows", Number::of(37)}});
  CHECK(shape_in(blur, "weights") == std::vector<int64_t>{11, 11});
  CHECK(shape_in(blur, "blurred") == std::vector<int64_t>{37, 64});
  CHECK(shape_in(first_run_named("brightness", {{"width", Number::of(100)}}), "rgb") ==
        std::vector<int64_t>{64, 100, 3});
  CHECK(shape_in(first_run_named("heat_3d", {{"nx", Number::of(9)}}), "next") == std::vector<int64_t>{16, 16, 9});
  const app::Run product = first_run_named("tiled_product", {{"M", Number::of(32)}, {"K", Number::of(96)}});
  CHECK((shape_in(product, "A") == std::vector<int64_t>{32, 96} &&
         shape_in(product, "B") == std::vector<int64_t>{96, 64}));
  const app::Run turned = first_run_named("transpose", {{"width", Number::of(128)}});
  CHECK(shape_in(turned, "out") == std::vector<int64_t>{128, 64});
  for (const app::Run* run : {&blur, &product, &turned}) CHECK_THAT(errors_of(*run), IsEmpty());
  CHECK_THAT(errors_of(first_run_named("two_for_each", {{"block", Number::of(1024)}})), IsEmpty());
}

TEST_CASE("Own kernels: the inputs are what the kernel takes them for") {
  CHECK(std::ranges::count(buffer_in(first_run_named("vowels"), "counts").samples, 0) == 0);
  CHECK(std::ranges::is_sorted(buffer_in(first_run_named("merge"), "C").samples));
  CHECK(buffer_in(first_run_named("byte_counts"), "counts").samples.size() == 256);
  CHECK(buffer_in(first_run_named("with_main"), "taps").samples == std::vector{0.25, 0.5, 0.25});

  const app::Run sums = first_run_named("block_sums");
  CHECK(buffer_in(sums, "partial").sum == buffer_in(sums, "in").sum);
  const app::Run sparse = first_run_named("sparse_product");
  const std::vector<double>& starts = buffer_in(sparse, "matrix.row_starts").samples;
  CHECK((std::ranges::is_sorted(starts) && starts.size() == 1025 && starts.back() == 4096));
  // The first level is the neighbours of vertex 0.
  const app::Run search = first_run_named("bfs");
  CHECK(buffer_in(search, "found").sum == buffer_in(search, "graph.starts").samples[1]);
}

TEST_CASE("Own kernels: a mistake is not mended away, and its finding admits the guesses") {
  const Folder folder;
  const auto [body, error] = GENERATE(table<const char*, const char*>({
      {"if (i < n) out[i] = in[i - 1];", "out_of_bounds:3"},
      {"if (i < n) out[in[i]] += 1;", "race:3"},
      {"__shared__ int s[1024]; if (i < 16) s[i] = in[i]; __syncthreads(); if (i < n) out[i] = s[i % 32];",
       "uninitialized:3"},
      {"__shared__ int s[64]; s[threadIdx.x] = in[i]; if (i < n) out[i] = s[63 - threadIdx.x];", "race:3"},
  }));
  CAPTURE(body);
  const app::Run run =
      first_run_of(folder.write("k.cu", fmt::format("__global__ void k(const int* in, int* out, int n) {{\nint i = "
                                                    "blockIdx.x * blockDim.x + threadIdx.x;\n{}\n}}",
                                                    body)));
  REQUIRE(std::ranges::count(errors_of(run), error) > 0);
  CHECK_THAT(run.findings().front().message.english(),
             ContainsSubstring("guesses, and not the kernel: check block, grid, n, in"));
}

TEST_CASE("Own kernels: what the source's own launch says is kept, even if it is wrong") {
  const Folder folder;
  const app::Run run = first_run_of(folder.write("k.cu", R"(
    __global__ void k(float* out) { out[threadIdx.x] = 1; }
    void start() { float* out; cudaMalloc(&out, 30 * sizeof(float)); k<<<1, 32>>>(out); })"));
  REQUIRE(errors_of(run) == std::vector<std::string>{"out_of_bounds:2"});
  CHECK_THAT(run.findings().front().message.english(), !ContainsSubstring("guess"));
}

TEST_CASE("Own kernels: `new` finds headers nearby, and writes paths that start from the scenario") {
  const Folder folder;
  folder.write("include/pair.h", "typedef double real;\nstruct Pair { char tag; real* values; };");
  const std::string source = folder.write(
      "src/k.cu",
      "#include \"pair.h\"\n#define KERNEL __global__ void\nKERNEL k(Pair p) { p.values[threadIdx.x] = p.tag; }");
  folder.write("out/deep/keep", "");
  REQUIRE(warploom({"new", source, "-o", folder.path("out/deep/k.toml")}).status == 0);
  CHECK_THAT(folder.read("out/deep/k.toml"), ContainsSubstring("include = [\"../../include\"]") &&
                                                 ContainsSubstring("guessed = [\"block\", \"grid\"]"));
  CHECK(trace_of(run_file(folder.path("out/deep/k.toml"))).buffers.at(0).sum == 128);
}

TEST_CASE("Own kernels: what nvcc gives unasked is there") {
  const app::Run run = run_source(R"(
    #include <inttypes.h>
    #include <map>
    #include <stddef.h>
    std::map<int, int> on_the_host;
    struct Two { int a, b; };
    __global__ void k(double* out) {
      register u_char one = EXIT_FAILURE;
      out[0] = (RAND_MAX == INT_MAX) + CHAR_BIT + offsetof(Two, b) + one + std::lround(M_PI_2) + (HUGE_VALF > FLT_MAX);
    })",
                                  "grid = 1\nblock = 1\nargs = [{ name = 'out', type = 'f64', count = 1 }]");
  CHECK(trace_of(run).buffers[0].sum == 1 + 8 + 4 + 1 + 2 + 1);
}

}  // namespace warploom::test
