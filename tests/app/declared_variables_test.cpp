// Arrays are named as their declarations have them, and nothing is said that is not certain.
#include <fmt/ranges.h>

#include "app/files/trace_file.h"
#include "app/scenario/profiles.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using Shapes = std::map<std::string, std::string>;

// "[2, 16] of 4" for each variable of a kernel. KEEP(x) stops the compiler from dropping x.
Shapes shapes_in(const std::string& source, const std::string& more = "") {
  const std::string keep = "#define KEEP(x) asm volatile(\"\" : : \"l\"((const void*)&x) : \"memory\")\n";
  const app::Run run =
      run_source(keep + source, "grid = 1\nblock = 1\n" + more, {.simulation = {.timing = launch::Timing::off}});
  const Kernel& kernel = *run.main.simulated->kernel();
  Shapes shapes;
  for (const int index : kernel.flow.variables) {
    const ptx::Variable& it = kernel.module->variables[index];
    if (it.space == ptx::Space::param || it.space == ptx::Space::local) continue;
    shapes[ptx::readable_name(it.name)] = fmt::format("{} of {}", it.shape, it.element_bytes);
  }
  return shapes;
}

const char* const kRowsRace = R"(
__global__ void k(float* out) {
  __shared__ float sb[4][16];
  int t = threadIdx.x;
  sb[t / 16][t % 16] = t;
  out[t] = sb[(t / 16 + 2) % 4][t % 16];
})";

}  // namespace

TEST_CASE("Declarations: extents may be macros, constants and expressions of them") {
  CHECK(shapes_in(R"(
#define SIDE 8
#define LOOSE 2 + 1
constexpr int kRows = SIDE / 2;
enum { kColours = 3 };
struct Settings { static constexpr int kDepth{5}; };
namespace grid { const unsigned kWide = 0x10u; }
__constant__ short table[kRows][kColours] = {{1}};
__device__ double cube[2][Settings::kDepth][grid::kWide];
__device__ char listed[][4] = {"one", "two", "six"};
__global__ void k() {
  const int kRows = 6;
  __shared__ float padded[SIDE][SIDE + 1], *pointers[kRows];
  __shared__ unsigned char textual[2 * LOOSE][sizeof(double)];
  KEEP(table); KEEP(cube); KEEP(listed); KEEP(padded); KEEP(pointers); KEEP(textual);
})") == Shapes{{"table", "[4, 3] of 2"},
               {"cube", "[2, 5, 16] of 8"},
               {"listed", "[3, 4] of 1"},
               {"padded", "[8, 9] of 4"},
               {"pointers", "[6] of 8"},
               {"textual", "[5, 8] of 1"}});
}

TEST_CASE("Declarations: a template's instance has its own shapes") {
  const std::string source = R"(
template <int WIDE> __device__ void helper() { __shared__ int inner[2][WIDE]; KEEP(inner); }
template <typename T, int ROWS, unsigned WIDE = 7>
__global__ void k() {
  constexpr int kPadded = WIDE + 1;
  __shared__ T tile[ROWS][kPadded];
  KEEP(tile);
  helper<ROWS * 3>();
})";
  CHECK(shapes_in(source, "kernel = 'k<double, 2>'") == Shapes{{"tile", "[2, 8] of 8"}, {"inner", "[2, 6] of 4"}});
  CHECK(shapes_in(source, "kernel = 'k<float3, 8, 1>'") == Shapes{{"tile", "[8, 2] of 12"}, {"inner", "[2, 24] of 4"}});
}

TEST_CASE("Declarations: elements may be vectors, structs and aliases") {
  CHECK(shapes_in(R"(
#include <cuda_fp16.h>
struct Body { char tag; double mass; float3 at; __device__ float x() const { return at.x; } };
struct __align__(32) Wide { float a; };
typedef struct { short a, b[2]; } Small;
using Real = double;
__device__ Body counted[] = {{1}, {2}, {3}};
__global__ void k() {
  __shared__ float4 colours[4][2];
  __shared__ __half2 pairs[10];
  __shared__ Wide wide[3];
  __shared__ Real reals[5];
  extern __shared__ Small rows[][6];
  KEEP(counted); KEEP(colours); KEEP(pairs); KEEP(wide); KEEP(reals); KEEP(rows);
})") == Shapes{{"counted", "[3] of 32"},
               {"colours", "[4, 2] of 16"},
               {"pairs", "[10] of 4"},
               {"wide", "[3] of 32"},
               {"reals", "[5] of 8"},
               {"rows", "[0, 6] of 6"}});
}

TEST_CASE("Declarations: the total settles what it can, and the rest is left empty") {
  CHECK(shapes_in(R"(
__host__ __device__ constexpr int twice(int n) { return 2 * n; }
struct __align__(16) Wide { float a; };
#if __CUDA_ARCH__ > 100
#define EITHER 4
#define OTHER 8
typedef float Real;
#else
#define EITHER 8
#define OTHER 4
typedef double Real;
#endif
#ifndef ROWS
#define ROWS 6
#endif
#ifndef COLUMNS
#define COLUMNS 2
#endif
__global__ void k() {
  __shared__ int one_unknown[3][twice(5)], square[twice(3)][twice(3)], two_unknown[twice(2)][twice(4)];
  __shared__ int settled[EITHER][5], unsettled[EITHER][OTHER], given[ROWS][COLUMNS], octal[010][2];
  __shared__ Real neither[EITHER];
  __shared__ Real ambiguous[OTHER];
  extern __shared__ Wide aligned[];
  KEEP(one_unknown); KEEP(square); KEEP(two_unknown); KEEP(settled); KEEP(unsettled); KEEP(given); KEEP(octal);
  KEEP(neither); KEEP(ambiguous); KEEP(aligned);
})",
                  "defines = { ROWS = 2, COLUMNS = 6 }") == Shapes{{"one_unknown", "[3, 10] of 4"},
                                                                   {"square", "[6, 6] of 4"},
                                                                   {"two_unknown", "[] of 4"},
                                                                   {"settled", "[4, 5] of 4"},
                                                                   {"unsettled", "[] of 4"},
                                                                   {"given", "[2, 6] of 4"},
                                                                   {"octal", "[8, 2] of 4"},
                                                                   {"neither", "[4] of 4"},
                                                                   {"ambiguous", "[] of 0"},
                                                                   {"aligned", "[] of 0"}});
}

TEST_CASE("Declarations: variables of one name are told apart by their functions") {
  const std::string source = R"(
extern "C" __global__ void wide() { __shared__ int cells[2][8]; KEEP(cells); }
namespace inner { __global__ void tall() { __shared__ int cells[8][2]; KEEP(cells); } }
__global__ void both() {
  { __shared__ int cells[4][4]; KEEP(cells); }
  { __shared__ int cells[2][8]; KEEP(cells); }
})";
  CHECK(shapes_in(source, "kernel = 'wide'") == Shapes{{"cells", "[2, 8] of 4"}});
  CHECK(shapes_in(source, "kernel = 'tall'") == Shapes{{"cells", "[8, 2] of 4"}});
  CHECK(shapes_in(source, "kernel = 'both'") == Shapes{{"cells", "[] of 4"}});
}

TEST_CASE("Declarations: each extern array has its own line") {
  const app::Run run =
      run_source("__global__ void k() {\nextern __shared__ int a[];\n\nextern __shared__ char b[];\na[0] = b[4];\n}",
                 "grid = 1\nblock = 1\nshared_bytes = 8");
  const ptx::Module& module = *run.main.simulated->kernel()->module;
  std::map<std::string, std::string> places;
  for (const ptx::Variable& it : module.variables) {
    if (it.declared_at)
      places[it.name] = fmt::format("{}:{}", module.files.at(it.declared_at->file), it.declared_at->line);
  }
  CHECK(places == Shapes{{"a", "k.cu:2"}, {"b", "k.cu:4"}});
}

TEST_CASE("Declarations: a finding gives every index, also from a trace's code") {
  const app::Run run =
      run_source(kRowsRace, "grid = 1\nblock = 64\nargs = [{ name = 'out', type = 'f32', count = 64 }]");
  CHECK_THAT(run.findings().front().message.english(), ContainsSubstring(" sb[2][0]"));

  const app::Run saved = app::unpack_runs("saved", app::pack_runs({run}), app::kLargestTrace).front();
  const std::vector<Region>& regions = trace_of(saved).regions;
  CHECK(std::ranges::find(regions, "sb", &Region::name)->shape == std::vector<int64_t>{4, 16});
  app::Runner own(runner().compiler());
  own.adopt(saved);
  CHECK_THAT(own.simulate(saved.scenario, saved.gpu, {}).findings().front().message.english(),
             ContainsSubstring(" sb[2][0]"));
}

TEST_CASE("Declarations: a part of a vector or a struct is named within its element") {
  const app::Run run = run_source("__device__ float3 at[2][4];\n__global__ void k(int row) { at[row][1].z = 1; }",
                                  "grid = 1\nblock = 1\nargs = [{ name = 'row', type = 'i32', value = 2 }]");
  CHECK_THAT(run.findings().front().message.english(),
             ContainsSubstring("writes byte 8 of at[2][1], but at has only 8 elements"));
}

TEST_CASE("Declarations: a whole program's arrays have their shapes, from a header and -D") {
  const Folder folder;
  folder.write("sizes.h", "#ifndef WIDE\n#define WIDE 16\n#endif\n__device__ short board[64 / WIDE][WIDE];\n");
  const std::string source = folder.write("main.cu", R"(#include "sizes.h"
__global__ void k(int row) { board[row][3] = 1; }
int main() { k<<<1, 1>>>(64 / WIDE); cudaDeviceSynchronize(); })");
  CHECK_THAT(warploom({"exec", source, "-DWIDE=32"}).errors, ContainsSubstring("writes board[2][3]"));
}

}  // namespace warploom::test
