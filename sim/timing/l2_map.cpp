#include "sim/timing/l2_map.h"

#include <bit>

#include "sim/core/bytes.h"

namespace warploom::timing {
namespace {

// An upload passes through L2, and stays there if there is room to spare. The nearer it comes to filling L2, the
// more of it the kernel's own reads push out before its turn comes.
double resident_share(const Profile& gpu, std::optional<uint64_t> uploaded_bytes) {
  if (!uploaded_bytes) return 0;
  const double spare = 1 - double(*uploaded_bytes) / gpu.l2_bytes;
  return std::clamp(spare / std::max(1 - gpu.l2_keeps_share, 0.01), 0.0, 1.0);
}

// A launch that fills the GPU deals its blocks to two GPCs on one side, then to two on the other. So neighbouring
// blocks mostly share a side. The few blocks of a small launch go to both in turn.
int sms_in_a_row(const Profile& gpu, int sms, double sms_in_use) {
  if (3 * sms_in_use < gpu.sms) return 1;
  const int rows = 2 * std::max(int(std::lround(sms / (4.0 * gpu.gpc_sms))), 1);
  return divide_up(sms, rows);
}

}  // namespace

L2Map::L2Map(const Profile& gpu, std::optional<uint64_t> uploaded_bytes, int sms, double sms_in_use)
    : has_two_sides_(gpu.l2_far_latency > 0),
      run_bits_(std::bit_width(unsigned(gpu.l2_run_lines) / 2)),
      slices_on_a_side_(std::max(gpu.l2_slices / 2, 1)),
      choice_bits_(std::bit_width(slices_on_a_side_ / 2)),
      sms_in_a_row_(sms_in_a_row(gpu, sms, sms_in_use)),
      resident_share_(resident_share(gpu, uploaded_bytes)) {}

// Of each two runs, one is at home on each side. Eight lines are dealt in pairs to two slices, and the next eight to
// the next two. The address's bits can choose only among a power of two of the slices: on an H100, 32 of a side's 40.
// Which are left out changes from one window of addresses to the next.
L2Map::Place L2Map::place_of(Line line) const {
  constexpr uint64_t kLinesInAWindow = 512;
  const uint64_t run = run_of(line);
  const auto home = int(~(run ^ hashed(run / 2) >> 31) & 1);
  const uint64_t among_its_sides = run / 2 << run_bits_ | low_bits(line.number, run_bits_);
  const uint64_t piece = among_its_sides / 8 * 2 + among_its_sides / 2 % 2;
  const uint64_t choice = low_bits(piece ^ hashed((piece >> choice_bits_) * 2 + home) >> 8, choice_bits_);
  return {home, (choice * slices_on_a_side_ >> choice_bits_) + line.number / kLinesInAWindow};
}

bool L2Map::is_resident(Line line) const { return double(hashed(hashed(run_of(line))) % 256) < 256 * resident_share_; }

}  // namespace warploom::timing
