// A launch tries short cuts first: several host threads, a screen in place of the race checker, a brief sample.
// None may change what it reports.
#include "app/files/trace_file.h"
#include "sim/launch/preparation.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

std::string kernel_with(const std::string& body) {
  return "__global__ void k(float* f, unsigned* u) {\n__shared__ float s[130]; int t = threadIdx.x, b = blockIdx.x, "
         "i = b * 128 + t;\n" +
         body + "}";
}

std::string launch_of(int blocks) {
  return fmt::format(
      "grid = {}\nblock = 128\nargs = [{{ name = 'f', type = 'f32', count = {}, init = '(i * 37 % 1001) / 7.0' }},"
      "{{ name = 'u', type = 'u32', count = {} }}]",
      blocks, 128 * blocks + 256, 128 * blocks + 256);
}

// The runner keeps the kernel, and so what has been learnt of it.
Trace with_no_short_cut(const app::Run& run) {
  const launch::Preparation& it = run.main.simulated->code->threads->preparation();
  it.needs_shared_checked = it.needs_global_checked = true;
  return trace_of(runner().simulate(run.scenario, run.gpu, {}));
}

std::vector<std::string> outcome_of(const Trace& trace) {
  std::vector<std::string> all;
  for (const Finding& it : trace.findings) {
    if (it.severity != Severity::note) all.push_back(fmt::format("{} {}x {}", it.line, it.count, it.message.english()));
  }
  for (const BufferSummary& it : trace.buffers) all.push_back(std::to_string(it.crc32));
  return all;
}

bool needed_the_checker(const app::Run& run) {
  const launch::Preparation& it = run.main.simulated->code->threads->preparation();
  return it.needs_shared_checked || it.needs_global_checked;
}

}  // namespace

TEST_CASE("The screen vouches for the usual kinds of kernel") {
  const std::string body = GENERATE(
      "f[i] = 2 * f[i] + 1;", "s[t] = f[i]; __syncthreads(); f[i] = s[127 - t];",
      "s[t] = f[i]; for (int h = 64; h > 0; h /= 2) { __syncthreads(); if (t < h) s[t] += s[t + h]; } if (t == 0) "
      "atomicAdd(u, s[0]);",
      "u[i] = t; __syncthreads(); f[i] = u[i ^ 33];", "((char*)u)[i * 7 % (128 * 12)] = t;");
  const app::Run run = run_source(kernel_with(body), launch_of(12));
  CAPTURE(body);
  CHECK(errors_of(run).empty());
  CHECK(!needed_the_checker(run));
}

TEST_CASE("The screen hides nothing from the race checker, even if only a late block has the mistake") {
  const std::string body = GENERATE(
      "s[t] = f[i]; if (b != 9) __syncthreads(); f[i] = s[127 - t];",
      "s[t] = f[i]; __syncthreads(); f[i] = s[127 - t]; if (b == 9) s[t] = u[i]; __syncthreads(); u[i] = s[t];",
      "s[t] = f[i]; __syncthreads(); f[i] = s[t + (b == 9)];",
      "if (b != 9 || t != 5) s[t] = f[i]; if (t < 2) s[128 + t] = 0; __syncthreads(); f[i] = s[t + 1];",
      "if (b < 9) s[t] = 1; else ((volatile char*)s)[4 * t] = 1; __syncthreads(); f[i] = s[t ^ 1];",
      "f[i] = f[b == 9 ? i - 128 : i] + 1;", "f[i] = f[b == 9 ? i + 128 : i] + 1;", "u[b == 9 ? i - 300 : i] = b;",
      "u[i] = t; f[i] = u[b == 9 ? i ^ 64 : i];", "atomicAdd(u, 1); if (b == 9) f[i] = u[0];",
      "if (b == 9 && t == 0) u[0] = 5; atomicAdd(u, 1);", "atomicAdd_block(u + (b == 9 ? 0 : b), 1);",
      "f[i] = t; __syncthreads(); u[i] = __ldg(b == 9 ? f + (i ^ 1) : f + 128 * 12);",
      "((double*)f)[i / 2 + (b == 9 ? -64 : 0)] = b;");
  const app::Run run = run_source(kernel_with(body), launch_of(12));
  CAPTURE(body);
  CHECK(needed_the_checker(run));
  CHECK(outcome_of(trace_of(run)) == outcome_of(with_no_short_cut(run)));
}

TEST_CASE("Atomics give the same trace on any number of host threads") {
  const std::string body =
      GENERATE("atomicAdd((float*)u, f[i]);", "atomicAdd(u + unsigned(f[i]) % 50, t);",
               "atomicAdd(u + t % 3, b); atomicXor(u + t % 5, i); atomicMax(u + 1, 7 * i);",
               "atomicAdd(u + 1, ~0u); atomicAdd((unsigned long long*)u, 3000000000ull); atomicMin(u + 1, 1u << 31);",
               "atomicExch(u + t % 2, i); atomicInc(u + 2, 1000);", "if (b % 500 == 499) u[1 + atomicAdd(u, 1)] = i;",
               "if (f[i] < 0) u[1 + atomicAdd(u, 1)] = i; f[i] += 1;",
               "if (t == 0) u[b] = 1; __syncthreads(); atomicAdd(u + b, t); __syncthreads(); f[i] = u[b];",
               "atomicAdd(u, 1); if (b == 3000) f[i] = u[0];");
  const auto on = [&](int threads) {
    return run_source(kernel_with(body), launch_of(4000),
                      {.keeps_detail = true, .simulation = {.host_threads = threads}});
  };
  const app::Run one = on(1);
  CAPTURE(body);
  CHECK((app::pack_runs({on(3)}) == app::pack_runs({one})));
  CHECK(outcome_of(trace_of(one)) == outcome_of(with_no_short_cut(one)));
}

TEST_CASE("A launch is timed briefly only if its blocks are alike") {
  const auto timed_blocks = [](const std::string& turns) {
    const std::string body = "float x = f[i]; for (int k = 0; k < " + turns + "; ++k) x = x * x + 1; f[i] = x;";
    return trace_of(run_source(kernel_with(body), launch_of(3000))).timing->timed_blocks;
  };
  CHECK(timed_blocks("40") < 1500);
  CHECK(timed_blocks("(b < 2000 ? 40 : 90)") == 3000);
  CHECK(timed_blocks("(b == 2500 ? 400 : 40)") == 3000);
}

TEST_CASE("A launch whose blocks all read one line of L2 is not timed briefly") {
  const auto is_sampled = [](const std::string& place) {
    const std::string body =
        "float x = 0; for (int k = 0; k < 24; ++k) x += __ldcg(f + " + place + "); if (x < 0) u[i] = 1;";
    return trace_of(run_source(kernel_with(body), launch_of(3000))).is_sampled();
  };
  CHECK(is_sampled("i + k"));
  CHECK(!is_sampled("(t + k) % 32"));
}

TEST_CASE("Buffers that the machine has no room for are refused, with both figures") {
  CHECK_THROWS_WITH(run_source(kernel_with(""), launch_of(40'000), {.limits = {.machine_bytes = 32 << 20}}),
                    ContainsSubstring("take 40 MiB, and this machine has only 32"));
}

}  // namespace warploom::test
