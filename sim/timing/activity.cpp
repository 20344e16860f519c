#include "sim/timing/activity.h"

#include <algorithm>
#include <bit>

#include "sim/costs/banks.h"
#include "sim/costs/request.h"

namespace warploom::timing {
namespace {

using costs::kLineBytes;
using ptx::Space;

constexpr int kAtomicsInPacket = 5;  // as measured between two SMs of an H100

// One lane for each address.
LaneMask first_on_each_address(const Offsets& offsets, LaneMask lanes) {
  LaneMask firsts = 0;
  for (const int lane : LanesOf(lanes)) {
    bool is_first = true;
    for (const int earlier : LanesOf(firsts)) is_first &= offsets[earlier] != offsets[lane];
    firsts |= is_first ? lane_bit(lane) : 0;
  }
  return firsts;
}

// Local memory is interleaved word by word, so lanes at the same offset are neighbours.
Offsets interleaved(Offsets offsets) {
  for (int lane = 0; lane < kWarpSize; ++lane) offsets[lane] = offsets[lane] / 4 * kLineBytes + lane * 4;
  return offsets;
}

// The lines of one run of bytes.
void add_lines(std::vector<Line>& lines, uint64_t first, uint64_t end) {
  for (uint64_t line = first / kLineBytes; line * kLineBytes < end; ++line) {
    const uint64_t from = std::max(first, line * kLineBytes) % kLineBytes / costs::kSectorBytes;
    const uint64_t to = (std::min(end, (line + 1) * kLineBytes) - 1) % kLineBytes / costs::kSectorBytes;
    lines.push_back({line, (2U << to) - (1U << from)});
  }
}

uint8_t add_constant_lines(std::vector<Line>& lines, const Access& access) {
  const size_t first = lines.size();
  const Offsets offsets = access.offsets();
  for (const int lane : LanesOf(access.lanes)) {
    const uint64_t number = (access.area.address + offsets[lane]) / kConstantLineBytes;
    if (lines.size() == first || lines.back().number != number) lines.push_back({number, 1});
  }
  return uint8_t(lines.size() - first);
}

// Lanes that go to several blocks of a cluster are heard block by block, but make one request.
void join_parts_for_peers(std::vector<Request>& requests) {
  if (requests.size() < 2) return;
  const Request part = requests.back();
  Request& whole = requests[requests.size() - 2];
  if (whole.instruction != part.instruction || whole.remote_lines + part.remote_lines == 0) return;
  whole.passes = std::max(whole.passes, part.passes);
  whole.remote_lines += part.remote_lines;
  whole.remote_sectors += part.remote_sectors;
  requests.pop_back();
}

bool is_global(std::span<const Piece> pieces) { return !pieces.empty() && pieces.front().area.space != Space::shared; }

Transfer::Way way_of(const AsyncOperation& operation) {
  using Way = Transfer::Way;
  if (operation.kind == AsyncKind::store) return Way::stores;
  if (operation.is_echo) return Way::echo;
  if (!operation.barrier) return operation.reduces ? Way::reduces : Way::out;
  return operation.reads.empty() || is_global(operation.reads) ? Way::in : Way::across;
}

}  // namespace

void WarpActivity::cue(int instruction, Cue::Act act, Gate* gate) {
  using Act = Cue::Act;
  cues.push_back({instruction, uint32_t(visits.size()), act, false, gate});
  if (act == Act::arrives || act == Act::meets || act == Act::copies_arrive) ++gate->missing;
}

void WarpActivity::add(const AsyncOperation& operation, int rank) {
  const auto peer = int8_t(operation.barrier ? operation.barrier->rank - rank : 0);
  Transfer& transfer = transfers.emplace_back(way_of(operation), peer, operation.bytes, uint32_t(lines.size()));
  const std::span<const Piece> pieces = is_global(operation.reads) ? operation.reads : operation.writes;
  if (is_global(pieces) && !operation.is_echo) {
    for (const Piece& piece : pieces) {
      for (const Extent& run : piece.runs)
        add_lines(lines, piece.area.address + run.first, piece.area.address + run.end);
    }
    if (operation.map != nullptr) transfer.map = pieces.front().area.data;
  }
  transfer.line_count = uint32_t(lines.size()) - transfer.first_line;
  cue(operation.instruction, Cue::Act::transfers);
}

void WarpActivity::add_odd_operands(int instruction, LaneMask plain, LaneMask extreme) {
  if (plain != 0) visits.push_back(Visit::detour(instruction, false, plain));
  if (extreme != 0) visits.push_back(Visit::detour(instruction, true, extreme));
}

void WarpActivity::correct(const costs::Regrouping& regrouping) {
  if (regrouping.written.empty() || regrouping.written.size() > requests.size()) return;
  lines.resize(requests[requests.size() - regrouping.written.size()].first_line);
  requests.resize(requests.size() - regrouping.written.size());
  for (const costs::HeldRequest& it : regrouping.made) {
    const Spread spread{it.offsets, it.lanes};
    const bool is_load = it.site.kind == ptx::MemoryUse::Kind::load;
    const bool goes_by_lines = it.area.space == Space::global || it.area.space == Space::local;
    add({.site = &it.site, .area = it.area, .lanes = it.lanes, .spread = &spread},
        goes_by_lines ? 0 : costs::cost_of(it.area.space, it.offsets, it.lanes, it.site.machine_bytes, is_load).actual);
  }
}

void WarpActivity::add_sleep(int instruction, uint32_t nanoseconds) {
  requests.push_back({.instruction = instruction, .first_line = uint32_t(lines.size()), .nanoseconds = nanoseconds});
}

void WarpActivity::add_match(int instruction, int different_values) {
  requests.push_back(
      {.instruction = instruction, .passes = uint8_t(different_values), .first_line = uint32_t(lines.size())});
}

void WarpActivity::add(const Access& access, int passes) {
  const Space space = access.area.space;
  // A cp.async is one request, which reads global memory and then writes shared memory.
  if (access.site->is_asynchronous && space == Space::shared && !requests.empty() &&
      requests.back().instruction == access.site->instruction && requests.back().space == Space::global) {
    requests.back().passes = std::max<int>(requests.back().passes, passes);
    return;
  }
  const int bytes = access.site->machine_bytes;
  const bool is_atomic = access.site->kind == ptx::MemoryUse::Kind::atomic;
  Request& request = requests.emplace_back(access.site->instruction, space, uint8_t(passes), 0, uint32_t(lines.size()));
  if (space == Space::shared && is_atomic) {
    request.rivals = uint8_t(costs::most_lanes_on_one_address(access.offsets(), access.lanes));
    request.passes = std::max<int>(passes, request.rivals);
    request.line_count = 1;  // no line, but the first lane's address
    lines.push_back({uint64_t(access.offsets()[std::countr_zero(access.lanes) % kWarpSize]), 0});
  }
  if (space == Space::constant) request.line_count = add_constant_lines(lines, access);
  if (access.area.peer != Area::kOwn) {
    const costs::Lines touched = costs::lines_touched(access.offsets(), access.lanes);
    request.remote_lines = uint8_t(touched.count);
    request.remote_sectors = uint8_t(touched.sectors() + (is_atomic ? lane_count(access.lanes) / kAtomicsInPacket : 0));
  }
  if (space == Space::shared && !access.starts_request) return join_parts_for_peers(requests);
  if (space != Space::global && space != Space::local) return;

  if (access.is_contiguous && !is_atomic && bytes == access.site->bytes) {
    add_lines(lines, access.area.address + access.first(), access.area.address + access.end());
    request.line_count = uint8_t(lines.size() - request.first_line);
    request.bytes_in_a_sector = costs::kSectorBytes - (access.origin % costs::kSectorBytes != 0 ? 1 : 0);
    request.passes = uint8_t(divide_up(bytes, 4));
    return;
  }
  const bool is_local = space == Space::local;
  const Offsets offsets = is_local ? interleaved(access.offsets()) : access.offsets();
  const int words = is_local ? divide_up(bytes, 4) : 1;
  int sectors = 0;
  // Lanes that update one address go to L2 one after another.
  for (LaneMask rest = access.lanes; rest != 0;) {
    const LaneMask turn = is_atomic ? first_on_each_address(offsets, rest) : rest;
    const costs::Lines touched = costs::lines_touched(offsets, turn);
    for (const costs::LineUse& use : touched.all()) {
      for (int word = 0; word < words; ++word)
        lines.push_back({(is_local ? 0 : access.area.address / kLineBytes) + use.line + word, use.sectors});
    }
    sectors += touched.sectors();
    rest &= ~turn;
  }
  request.line_count = std::min<size_t>(lines.size() - request.first_line, UINT8_MAX);
  const int lane_bytes = is_local ? std::min(bytes, 4) : bytes;
  request.bytes_in_a_sector =
      std::min<int>(lane_count(access.lanes) * lane_bytes / std::max<int>(sectors, 1), costs::kSectorBytes);
  // L1 has the banks of shared memory, and their conflicts.
  const bool is_load = access.site->kind == ptx::MemoryUse::Kind::load;
  request.passes = access.is_contiguous
                       ? divide_up(bytes, 4)
                       : words * costs::plan_wavefronts(offsets, access.lanes, lane_bytes, is_load).count;
}

}  // namespace warploom::timing
