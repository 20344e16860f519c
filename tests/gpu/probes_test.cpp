// With no GPU, probed code is assembled with ptxas and run in the simulator.
#include "gpu/measure/measure.h"
#include "gpu/probe/full.h"
#include "gpu/probe/light.h"
#include "sim/analysis/counters.h"
#include "sim/launch/launch.h"
#include "sim/sass/kinds.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

struct Case {
  explicit Case(const std::string& name)
      : run(run_file(in_tests("reference/" + name + ".toml"), {.keeps_detail = true})),
        code(*run.main.simulated->code),
        inputs(bind(make_job(*run.scenario, run.scenario->main, {}, false, {}), code)) {}

  PreparedKernel parse(const std::string& ptx) const {
    return {std::make_shared<const ptx::Module>(ptx::parse(ptx, "probed.ptx")), code.threads->flow.kernel, {}};
  }

  Trace with_full_probes(uint64_t log_bytes) const {
    const PreparedKernel probed = parse(gpu::with_full_probes(*code.threads));
    const gpu::FullLog layout(*code.threads, inputs.shape, app::blocks_to_detail(inputs.shape, 0, 256), log_bytes);
    PlacedInputs placed(inputs, probed.module.get());
    std::vector<gpu::PlacedRegion> buffers;
    for (const Allocation& allocation : placed.device.allocations())
      buffers.push_back({allocation.region, allocation.address});
    const Allocation& log = placed.device.allocate({"log", ptx::Space::global, layout.bytes()});
    std::ranges::copy(layout.start(), log.memory.as<char>());
    const auto variable = std::ranges::find(probed.module->variables, gpu::kLogVariable, &ptx::Variable::name) -
                          probed.module->variables.begin();
    write_as(placed.device.at(placed.device.load(*probed.module)[variable], sizeof(uint64_t)), log.address);
    launch::simulate(probed, placed.launch, placed.device, run.gpu, {.checks = false});
    Trace trace{.origin = Trace::Origin::measured, .shape = inputs.shape, .buffers = placed.summaries()};
    layout.read(as_text(log.bytes()), buffers, trace);
    trace.totals = analysis::totals_of_events(*code.threads, trace);
    return trace;
  }

  app::Run run;
  const app::Code& code;
  Inputs inputs;
};

}  // namespace

TEST_CASE("Full probes assemble, change no result, and decode to the unprobed run's events") {
  const std::string name =
      GENERATE("cases/vec_add_1000", "cases/mat_add_ragged", "cases/lane_of_thread_3d", "cases/barrier_after_return",
               "cases/recursion", "cases/until_all_done", "cases/bank_float4_pairs", "cases/votes",
               "instructions/cases/spaces", "instructions/cases/switches");
  CAPTURE(name);
  const Case it(name);
  CHECK_FALSE(gpu::add_probes(*it.code.threads, "", false, it.inputs.shape, it.run.gpu, runner().compiler(), nullptr)
                  .full.empty());
  const Trace probed = it.with_full_probes(64 << 20);
  const analysis::Comparison comparison = analysis::compare(it.code.threads.get(), trace_of(it.run), probed);
  CHECK(comparison.lanes.warps > 0);
  CHECK_THAT(comparison.summary().english(), ContainsSubstring("Same outputs") && !ContainsSubstring("But"));
  if (!probed.totals.empty())
    CHECK(analysis::counters_of(*it.code.threads, probed)->memory().sectors ==
          analysis::counters_of(*it.code.threads, trace_of(it.run))->memory().sectors);
}

TEST_CASE("A full record buffer is reported, and a changed address is a disagreement") {
  const Case it("cases/vec_add_1000");
  CHECK_FALSE(it.with_full_probes(1).details.front().complete);
  CHECK(it.with_full_probes(1).totals.empty());
  Trace probed = it.with_full_probes(1 << 20);
  probed.details[1].warps[2].places[0][5].offset = 0;
  const analysis::Comparison comparison = analysis::compare(it.code.threads.get(), trace_of(it.run), probed);
  CHECK(comparison.verdict() == analysis::Comparison::Verdict::disagreement);
  CHECK_THAT(comparison.summary().english(), ContainsSubstring("Lane 5 of warp 2 in block 1"));
}

TEST_CASE("Probed threads of a tile kernel take its hidden parameters as ordinary ones") {
  app::Run run = run_file(in_tests("reference/tile/cases/matmul_f16.toml"));
  runner().look_beneath(run, {});
  const app::Side& threads = *run.beneath->simulated;
  const auto hidden_in = [](const ptx::Module& it) {
    return std::ranges::count(it.variables, true, &ptx::Variable::is_hidden);
  };
  REQUIRE(hidden_in(*threads.kernel()->module) > 0);
  CHECK(hidden_in(ptx::parse(gpu::with_light_probes(*threads.kernel(), threads.trace.shape), "")) == 0);
  CHECK(hidden_in(ptx::parse(gpu::with_full_probes(*threads.kernel()), "")) == 0);
}

TEST_CASE("More turns round a wait at an mbarrier are no difference, but another way after it is") {
  const app::Run run =
      run_source(R"(__global__ void k(int* out) {
      __shared__ unsigned long long bar;
      const unsigned at = __cvta_generic_to_shared(&bar);
      asm volatile("mbarrier.init.shared.b64 [%0], 1; mbarrier.arrive.shared.b64 _, [%0];" ::"r"(at));
      asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra again; }" ::"r"(at));
      *out = 1;
    })",
                 "grid = 1\nblock = 1\nargs = [{ name = 'out', type = 'i32', count = 1 }]", {.keeps_detail = true});
  const Kernel& kernel = *run.main.simulated->kernel();
  Trace slower = trace_of(run);
  std::vector<Event>& events = slower.details[0].warps[0].events;
  const auto test =
      std::ranges::find_if(events, [&](const Event& it) { return kernel.instruction(it.instruction).has("try_wait"); });
  const std::vector<Event> turns{test[0], test[1], test[0], test[1]};
  events.insert(test, turns.begin(), turns.end());
  CHECK(analysis::compare(&kernel, trace_of(run), slower).verdict() == analysis::Comparison::Verdict::same);
  events.erase(events.end() - 2);
  CHECK(analysis::compare(&kernel, trace_of(run), slower).lanes.path);
}

TEST_CASE("Light probes give every warp an SM and a span") {
  const Case it("cases/mat_add_ragged");
  const PreparedKernel probed = it.parse(gpu::with_light_probes(*it.code.threads, it.inputs.shape));
  PlacedInputs placed(gpu::with_light_log(it.inputs), probed.module.get());
  launch::simulate(probed, placed.launch, placed.device, it.run.gpu, {});
  const gpu::WarpTimes times = gpu::read_light_log(as_text(placed.bytes_of(it.inputs.buffers.size())));
  REQUIRE(times.runs.size() == 35 * 8);
  for (size_t i = 0; i < times.runs.size(); ++i)
    CHECK((times.runs[i].sm == i / 8 && times.runs[i].slot == i % 8 && times.runs[i].end > times.runs[i].start));
}

TEST_CASE("Machine instructions are sorted as the disassembler names them") {
  using sass::Kind;
  const std::map<std::string, Kind> known{
      {"LDG", Kind::load},    {"STG", Kind::store},    {"LDS", Kind::load_shared}, {"STS", Kind::store_shared},
      {"BAR", Kind::barrier}, {"BRA", Kind::branch},   {"EXIT", Kind::exit},       {"FFMA", Kind::fma32},
      {"HMMA", Kind::tensor}, {"SHFL", Kind::shuffle}, {"MUFU", Kind::special},    {"DFMA", Kind::fma64}};
  const app::Run run =
      run_file(in_tests(GENERATE("reference/cases/matmul_tensor.toml", "reference/unseen/cases/softmax_rows.toml",
                                 "reference/unseen/cases/convolve.toml")),
               {}, GENERATE("t4", "h100", "rtx5090"));
  const app::Code& code = *run.main.simulated->code;
  const std::string listing = runner().compiler().disassemble(code.cubin, nullptr);
  size_t at = listing.find("\n.text." + code.symbol + ":");
  for (const sass::Instruction& instruction : code.machine.instructions) {
    at = listing.find("*/", at + 1);
    const std::string text = listing.substr(at, listing.find(';', at) - at);
    for (const auto& [name, kind] : known) {
      CAPTURE(text);
      if (text.find(" " + name + " ") != std::string::npos || text.find(" " + name + ".") != std::string::npos)
        CHECK(kind_of(instruction) == kind);
    }
  }
}

}  // namespace warploom::test
