// Reading a source with no compiler.
#include "sim/source/declarations.h"

#include <catch2/catch_test_macros.hpp>

namespace warploom::test {

TEST_CASE("An array's type and extents are read from its declaration") {
  using Texts = std::vector<std::string>;
  const source::Syntax syntax(R"(
    __constant__ float mask[5][2 * R + 1];  // int no[3];
    __global__ void k(const float (*rows)[W], unsigned  long* __restrict__ counts) {
      ...
      __shared__ __align__(16) float4 tile[T /* rows */][T + 1], *spare[2];
      if (threadIdx.x)
    #pragma unroll
        for (int i = 0; i < 4; ++i) {}
      extern __shared__ int rest[];
    })");
  const std::vector<source::Variable> all = source::variables_in(syntax.root());
  REQUIRE(all.size() == 7);
  CHECK((all[0].name == "mask" && all[0].is("__constant__") && all[0].extents == Texts{"5", "2 * R + 1"}));
  CHECK((all[1].name == "rows" && all[1].is("const") && !all[1].is_array && all[1].extents == Texts{"W"}));
  CHECK((all[2].type == "unsigned long" && all[2].pointers == 1));
  CHECK((all[3].type == "float4" && all[3].is("__shared__") && all[3].extents == Texts{"T", "T + 1"}));
  CHECK((all[4].name == "spare" && all[4].is_array && all[4].pointers == 1 && all[4].declaration.line() == 5));
  CHECK((all[5].name == "i" && all[5].value.text() == "0"));
  CHECK((all[6].is("extern") && all[6].extents == Texts{""}));
  CHECK(source::numbers_of("uchar4")->width == 4);
  CHECK(source::numbers_of("unsigned long long int")->element == Element::u64);
  CHECK_FALSE(source::numbers_of("Particle"));
}

TEST_CASE("Kernels are found whatever stands around their names") {
  const source::Syntax syntax(R"(
    __global__ void later(int);
    namespace n { template <typename T> static __global__ void __launch_bounds__(64, 2) first(T*, int n = 3) {} }
    extern "C" __global__ __cluster_dims__(2, 1, 1) void second(void) {}
    __device__ float* helper() { return nullptr; })");
  const std::vector<source::Function> all = source::functions_in(syntax.root());
  REQUIRE(all.size() == 3);
  CHECK((all[0].name == "first" && all[0].is_kernel() && all[0].template_parameters.text() == "<typename T>"));
  CHECK((all[0].parameters.size() == 2 && all[0].parameters[0].pointers == 1 && all[0].parameters[1].name == "n"));
  CHECK((all[1].name == "second" && all[1].is_kernel() && all[1].parameters.empty()));
  CHECK((all[2].name == "helper" && !all[2].is_kernel()));
}

TEST_CASE("A macro's value is read without its comments") {
  const auto macros = source::macros_in("#define A (3 * 4) // x\n  # define B \\\n 2\n#define F(x) x\n// #define C 1");
  CHECK(macros == std::map<std::string, std::string>{{"A", "(3 * 4)"}, {"B", "2"}, {"F", ""}});
}

}  // namespace warploom::test
