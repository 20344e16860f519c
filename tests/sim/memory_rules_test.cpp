// The rules of the way to memory, one at a time.
#include <set>

#include "sim/timing/write_port.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using Store = timing::StoreJoiner::Store;

constexpr int kFarSm = 40;  // on the other side from SM 0

// One word in each of the sectors.
Store store_to(uint64_t line, unsigned sectors = 1, double due = 100, bool is_narrow = false) {
  return {{line, sectors}, 4 * timing::sector_count(sectors), due, is_narrow};
}

struct WholeGpu {
  Profile gpu = app::load_profile("h100");
  timing::MemorySystem memory{gpu, Device(), 0, gpu.sms, 1};
};

}  // namespace

TEST_CASE("A store joins one to its line, and then both wait longer") {
  const Profile gpu = app::load_profile("h100");
  timing::StoreJoiner joiner(gpu);
  joiner.add(store_to(1, 0b0011, 100));
  joiner.add(store_to(1, 0b0110, 120));
  CHECK(!joiner.take_due(119));
  CHECK(joiner.take_due(120).value_or(Store{}).packets() == 4);
  CHECK(!joiner.take_due(1000));
}

TEST_CASE("Stores that fill their sectors between them need no packet to say which bytes count") {
  const Profile gpu = app::load_profile("h100");
  const auto packets_of = [&](int words) {
    timing::StoreJoiner joiner(gpu);
    for (int word = 0; word < words; ++word) joiner.add(store_to(1, 0b1111));
    return joiner.take_due(100).value_or(Store{}).packets();
  };
  CHECK(packets_of(6) == 5);
  CHECK(packets_of(8) == 4);
}

TEST_CASE("28 lines in a row can wait to be joined, or 12 that have parts of words") {
  const Profile gpu = app::load_profile("h100");
  const auto room = [&](bool is_narrow) {
    timing::StoreJoiner joiner(gpu);
    for (uint64_t line = 0;; ++line) {
      joiner.add(store_to(line, 1, 100, is_narrow));
      if (joiner.take_excess({line, 1})) return line;
    }
  };
  CHECK(room(false) == 28);
  CHECK(room(true) == 12);
}

TEST_CASE("A store finds no room until the one that it pushes out can leave") {
  WholeGpu whole;
  timing::Server path;
  timing::WritePort port(whole.gpu, whole.memory, 0, path);
  for (uint64_t line = 0; line < 29; ++line) port.store(0, store_to(line));
  CHECK(port.room_at() == 0);
  port.store(0, store_to(29));
  CHECK(port.room_at() == 2 * 32 / whole.gpu.sm_write_bytes);
  CHECK(whole.memory.l2_bytes() == 2 * 32);
  port.settle(0);
  CHECK(whole.memory.l2_bytes() == 30 * 32);
}

TEST_CASE("A run of lines uses eight slices, 64 KiB use 32 of a side's 40, and five times that use all") {
  const Profile gpu = app::load_profile("h100");
  const timing::L2Map map(gpu, 0, gpu.sms, gpu.sms);
  const auto slices_of = [&](uint64_t lines) {
    std::set<uint64_t> slices;
    for (uint64_t line = 0; line < lines; ++line) slices.insert(map.place_of({line, 1}).slice % 40);
    return slices.size();
  };
  CHECK(slices_of(2) == 1);
  CHECK(slices_of(32) == 8);
  CHECK(slices_of(512) == 32);
  CHECK(slices_of(2560) == 40);
  CHECK(map.side_of(0) != map.side_of(kFarSm));
}

TEST_CASE("Atomics on one sector queue, and hold up only the reads of their slice") {
  WholeGpu whole;
  double last = 0;
  for (int i = 0; i < 1000; ++i) last = whole.memory.update(0, 0, {0, 1}, 1, 10);
  CHECK(last > 9990);
  CHECK(last <= 10000);
  CHECK(whole.memory.read(0, 0, {1, 1}) > last);
  CHECK(whole.memory.read(0, 0, {2, 1}) < last / 2);
}

TEST_CASE("Most SMs wait a fifth longer in L2's queues than the luckiest") {
  const auto wait_of = [](int sm) {
    Profile gpu = app::load_profile("h100");
    gpu.l2_spread_latency = gpu.l2_latency = gpu.l2_far_latency = 0;
    timing::MemorySystem memory(gpu, Device(), 0, gpu.sms, 1);
    for (int i = 0; i < 100; ++i) memory.update(0, 8, {0, 1}, 1, 10);
    return memory.read(0, sm, {1, 1});
  };
  CHECK(std::abs(wait_of(1) / wait_of(0) - 1.2) < 0.01);
}

TEST_CASE("In a sample, only a line that all its SMs update gets the atomics of the SMs outside it") {
  const Profile gpu = app::load_profile("h100");
  const auto cycles_each = [&](int sharers) {
    timing::AtomicUnits units(gpu, 12, 0.25);
    const auto serve = [&](int sm) { return units.serve(0, {sm, 0, {7, 1}, {0, 3}, 10}); };
    for (int sm = 0; sm < sharers; ++sm) serve(sm);
    const double before = serve(0);
    return serve(0) - before;
  };
  CHECK(std::abs(cycles_each(8) - 10) < 0.01);
  CHECK(std::abs(cycles_each(9) - 40) < 0.01);
}

TEST_CASE("Writes to one line from both sides of L2 at once take longer than from either") {
  const auto end_of = [](int first, int second) {
    WholeGpu whole;
    double end = 0;
    for (int i = 0; i < 500; ++i) {
      for (const int sm : {first, second}) end = std::max(end, whole.memory.write(0, sm, {0, 1}, 1));
    }
    return end;
  };
  CHECK(end_of(0, kFarSm) > 2 * std::max(end_of(0, 0), end_of(kFarSm, kFarSm)));
}

TEST_CASE("A sample pays for its share of a buffer that all blocks read") {
  Device device;
  const uint64_t first = device.allocate({"table", ptx::Space::global, 100 * 128, 4}).address / 128;
  const auto lines_paid = [&](double share, uint64_t most_bytes) {
    timing::Allowances allowances(device, share, most_bytes);
    int paid = 0;
    for (uint64_t line = first; line < first + 100; ++line) paid += allowances.take({line, 0b1111}) ? 1 : 0;
    return paid;
  };
  CHECK(lines_paid(0.25, 12800) == 25);
  CHECK(lines_paid(0.25, 12799) == 100);
  CHECK(lines_paid(1, 12800) == 100);
}

TEST_CASE("A channel of DRAM does nothing while it is refreshed") {
  Profile gpu = app::load_profile("h100");
  gpu.dram_channels = 1;
  const double refresh = gpu.dram_refresh_period / 2;
  CHECK(timing::Dram(gpu, 1).move(refresh - 1, 0, 128) < refresh);
  CHECK(timing::Dram(gpu, 1).move(refresh, 0, 128) > refresh + gpu.dram_refresh_cycles);
}

}  // namespace warploom::test
