// What must hold for any input, tried on seeded random ones. WARPLOOM_SEEDS asks for more kernels.
#include <catch2/generators/catch_generators_range.hpp>

#include "app/files/exports.h"
#include "app/files/trace_file.h"
#include "tests/fuzz/targets.h"
#include "tests/support/folder.h"
#include "tests/support/random_kernel.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

struct Printed {
  std::string text;
  int64_t value;
  int precedence;
};

struct Operator {
  const char* text;
  int precedence;
  int64_t (*run)(int64_t a, int64_t b);
};

// With only the brackets that C needs.
Printed random_expression(std::mt19937& random, int depth) {
  using I = int64_t;
  static const std::vector<Operator> operators{{"*", 9, [](I a, I b) { return a * b; }},
                                               {"/", 9, [](I a, I b) { return a / b; }},
                                               {"%", 9, [](I a, I b) { return a % b; }},
                                               {"+", 8, [](I a, I b) { return a + b; }},
                                               {"-", 8, [](I a, I b) { return a - b; }},
                                               {"<", 6, [](I a, I b) { return I(a < b); }},
                                               {">=", 6, [](I a, I b) { return I(a >= b); }},
                                               {"==", 5, [](I a, I b) { return I(a == b); }},
                                               {"&", 4, [](I a, I b) { return a & b; }},
                                               {"^", 3, [](I a, I b) { return a ^ b; }},
                                               {"|", 2, [](I a, I b) { return a | b; }},
                                               {"&&", 1, [](I a, I b) { return I(a != 0 && b != 0); }},
                                               {"||", 0, [](I a, I b) { return I(a != 0 || b != 0); }}};
  if (depth == 0) {
    const I number = I(random() % 25) - 12;
    return {std::to_string(number), number, 10};
  }
  const Printed a = random_expression(random, depth - 1);
  const Printed b = random_expression(random, int(random() % depth));
  const Operator& it = operators[b.value == 0 ? 3 + random() % 10 : random() % 13];
  const auto within = [](const Printed& side, int least) {
    return side.precedence < least ? "(" + side.text + ")" : side.text;
  };
  return {fmt::format("{} {} {}", within(a, it.precedence), it.text, within(b, it.precedence + 1)),
          it.run(a.value, b.value), it.precedence};
}

}  // namespace

TEST_CASE("A random kernel gives what a plain evaluator does, and its trace is saved whole") {
  const int seed = GENERATE(range(0, std::stoi(os::environment("WARPLOOM_SEEDS").value_or("24"))));
  const RandomKernel kernel(seed);
  const std::string source =
      "__global__ void k(unsigned* out) {\nunsigned i = blockIdx.x * blockDim.x + threadIdx.x;\n"
      "unsigned v[4] = {i, i * 2654435761u, ~i, i / 8};\n" +
      kernel.text() + "for (int j = 0; j < 4; ++j) out[4 * i + j] = v[j];\n}\n";
  const uint32_t block = 33 + 7 * seed % 90;
  const app::Run run = run_source(
      source,
      fmt::format("grid = 3\nblock = {}\nargs = [{{ name = 'out', type = 'u32', count = {} }}]", block, 12 * block),
      {.as_written = seed % 4 == 3, .keeps_detail = true, .simulation = {.host_threads = 1 + seed % 2}});
  std::vector<double> wanted;
  for (uint32_t i = 0; i < 3 * block; ++i) {
    RandomKernel::Variables v{i, i * 2654435761U, ~i, i / 8};
    kernel.run(v);
    wanted.insert(wanted.end(), v.begin(), v.end());
  }
  CAPTURE(seed, source);
  CHECK(errors_of(run).empty());
  CHECK(trace_of(run).buffers[0].samples == wanted);

  const std::string saved = app::pack_runs({run});
  const std::vector<app::Run> loaded = app::unpack_runs("k.wlt", saved, app::kLargestTrace);
  CHECK(app::to_json(loaded.front()) == app::to_json(run));
  CHECK((app::pack_runs(loaded) == saved));
}

TEST_CASE("A random expression, printed and parsed, keeps its value") {
  for (int seed = 0; seed < 1000; ++seed) {
    std::mt19937 random(seed);
    const Printed it = random_expression(random, 4);
    CAPTURE(it.text);
    REQUIRE(app::Expression(it.text, "here").evaluate({}).integer == it.value);
  }
}

TEST_CASE("A random GPU profile, printed and parsed, keeps every figure") {
  const Folder folder;
  for (int seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    Profile profile{.name = "a \"GPU\"\\\n显卡"};
    for (const Profile::Field& field : Profile::fields()) {
      std::visit([&]<typename T>(T Profile::* member) { profile.*member = T(1 + double(random() % 700) / 7); },
                 field.member);
    }
    const Profile parsed = app::load_profile(folder.write("gpu.toml", app::to_toml(profile, {})));
    CHECK(parsed.name == profile.name);
    for (const Profile::Field& field : Profile::fields())
      REQUIRE(std::visit([&](auto member) { return parsed.*member == profile.*member; }, field.member));
  }
}

TEST_CASE("Each fuzz target takes its seeds, and refuses what once broke it") {
  for (const auto& [name, target] : fuzz_targets()) {
    CAPTURE(name);
    CHECK_NOTHROW(target.read(target.seeds().at(0)));
  }
  for (const auto& find : std::filesystem::directory_iterator(in_tests("fuzz/finds"))) {
    CAPTURE(find.path());
    const std::string name = find.path().filename();
    CHECK_THROWS_AS(fuzz_targets().at(name.substr(0, name.find('-'))).read(os::read_file(find, 1 << 20)), InputError);
  }
}

}  // namespace warploom::test
