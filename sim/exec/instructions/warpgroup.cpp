// wgmma: four warps multiply together, each its own 16 rows. The results are there at once, which is one of the things
// that a GPU may do. It is the checks that know that they are not sure until the wait.
#include "sim/exec/context.h"
#include "sim/exec/instructions/fragment.h"
#include "sim/exec/instructions/matrix_product.h"
#include "sim/exec/instructions/tensor_core.h"
#include "sim/ptx/matrix_descriptor.h"

namespace warploom::exec {
namespace {

using ptx::kWarpsInAGroup;
using ptx::MatrixDescriptor;
using ptx::MatrixForm;
using ptx::Type;

constexpr int kMostTiles = 256 / TensorCore::kColumns;
constexpr uint32_t kPieceBytes = MatrixDescriptor::kPieceBytes;

// One warp's reading of one matrix.
class SharedMatrix {
 public:
  SharedMatrix(const Warp& warp, int instruction, Slot descriptor)
      : warp_(warp), instruction_(instruction), descriptor_(warp.get(descriptor, first_lane(warp.active))) {
    const Program& program = warp.context->state.program;
    const size_t index = program.shared_at(descriptor_.start);
    start_ = program.shared[index].address;
    area_ = {kSharedWindow + start_, warp.context->regions[1 + index].bytes,
             warp.block->shared.data() + program.shared[index].offset, int(1 + index), ptx::Space::shared};
  }

  // Eight rows, into words that are `pitch` apart along k.
  void read_rows(int eighth, bool is_transposed, uint32_t* words, int pitch) {
    for (int row = 0; !is_transposed && row < 8; ++row) {
      for (int half = 0; half < 2; ++half) {
        const auto piece = piece_at<uint32_t>(descriptor_.half_of_row(8 * eighth + row, half));
        for (int word = 0; word < 4; ++word) words[(4 * half + word) * pitch + row] = piece[word];
      }
    }
    for (int word = 0; is_transposed && word < TensorCore::kMostWords; ++word) {
      const auto low = piece_at<uint16_t>(descriptor_.of_eight_rows(eighth, 2 * word));
      const auto high = piece_at<uint16_t>(descriptor_.of_eight_rows(eighth, 2 * word + 1));
      for (int row = 0; row < 8; ++row) words[word * pitch + row] = low[row] | uint32_t{high[row]} << 16;
    }
  }

  // All that has been read, in order.
  Piece summary() {
    for (size_t word = 0; word < was_read_.size(); ++word) {
      for (const int bit : LanesOf(was_read_[word])) {
        const uint64_t first = (word * kWarpSize + bit) * kPieceBytes - start_;
        if (runs_.empty() || runs_.back().end != first) runs_.push_back({first, first});
        runs_.back().end += kPieceBytes;
      }
    }
    return {area_, runs_};
  }

 private:
  template <typename Element>
  std::array<Element, kPieceBytes / sizeof(Element)> piece_at(uint32_t address) {
    const int64_t offset = int64_t{address} - start_;
    if (offset < 0 || uint64_t(offset) + kPieceBytes > area_.bytes) [[unlikely]] {
      report_stray(offset);
      return {};
    }
    was_read_[address / kPieceBytes / kWarpSize] |= lane_bit(int(address / kPieceBytes % kWarpSize));
    return read_as<std::array<Element, kPieceBytes / sizeof(Element)>>(area_.data + offset);
  }

  [[gnu::noinline]] void report_stray(int64_t offset) const {
    Context& context = *warp_.context;
    const Region& region = context.regions[area_.region];
    const Culprit culprit = Context::culprit(warp_, instruction_, first_lane(warp_.active));
    context.reporter.report(FindingKind::out_of_bounds, Severity::error, culprit, [&](Finding& finding) {
      name_element(finding, region, offset);
      finding.message = {"wgmma.outside"_id,
                         {{"thread", context.reporter.thread_name(culprit)},
                          {"offset", offset},
                          {"buffer", region.title()},
                          {"bytes", region.bytes}}};
    });
  }

  const Warp& warp_;
  int instruction_;
  MatrixDescriptor descriptor_;
  Area area_;
  uint32_t start_ = 0;  // the area's address in the shared space
  std::array<uint32_t, MatrixDescriptor::kAddresses / kPieceBytes / kWarpSize> was_read_{};
  std::vector<Extent> runs_;
};

struct GroupProduct {
  int instruction;
  TensorCore core;
  int tiles;
  WordMap<uint32_t> sums;
  std::optional<WordMap<uint32_t>> a_in_registers;
  Slot a_descriptor;
  Slot b_descriptor;
  Slot keeps_sums;
  uint32_t signs = 0;  // to turn over in each word of A
  bool a_is_transposed = false;
  bool b_is_transposed = false;

  void operator()(Warp& warp) const {
    std::array<uint32_t, TensorCore::kLeftWords> left{};
    std::array<uint32_t, size_t{kMostTiles} * TensorCore::kRightWords> right;  // NOLINT(*-member-init): it is filled
    std::array<uint32_t, size_t{kMostTiles} * TensorCore::kSums> totals;       // NOLINT(*-member-init)
    read_factors(warp, left.data(), right.data());
    for (uint32_t& word : left) word ^= signs;
    if ((warp.mask(keeps_sums) & warp.active) != 0) {
      sums.read(warp, totals.data());
    } else {
      std::fill_n(totals.begin(), tiles * TensorCore::kSums, 0);
    }
    core.multiply(left.data(), right.data(), totals.data(), tiles);
    sums.write(warp, totals.data());
  }

  void read_factors(const Warp& warp, uint32_t* left, uint32_t* right) const {
    SharedMatrix b(warp, instruction, b_descriptor);
    for (int tile = 0; tile < tiles; ++tile)
      b.read_rows(tile, b_is_transposed, right + tile * TensorCore::kRightWords, TensorCore::kColumns);
    if (a_in_registers) {
      a_in_registers->read(warp, left);
      return announce_reads(warp, std::array{b.summary()}, TensorCore::kColumns * tiles);
    }
    SharedMatrix a(warp, instruction, a_descriptor);
    for (int half = 0; half < 2; ++half)
      a.read_rows(warp.number % kWarpsInAGroup * 2 + half, a_is_transposed, left + 8 * half, TensorCore::kRows);
    announce_reads(warp, std::array{b.summary(), a.summary()}, TensorCore::kColumns * tiles);
  }

  // The GPU reads B once for all four warps, so each is charged a quarter of it.
  void announce_reads(const Warp& warp, std::span<const Piece> reads, int rows_of_b) const {
    const int rows = rows_of_b / kWarpsInAGroup + (a_in_registers ? 0 : TensorCore::kRows);
    announce(warp, {.kind = AsyncKind::matrix,
                    .instruction = instruction,
                    .warp = warp.number,
                    .lanes = warp.active,
                    .bytes = 2 * kPieceBytes * rows,
                    .reads = reads,
                    .queue = Queue::matrix});
  }
};

uint32_t sign_bits_of(Type type) {
  return bits_of(type) == 8 ? 0x80808080 : bits_of(type) == 16 ? 0x80008000 : 1U << 31;
}

// d, a, b, whether to keep d; for floats, the signs of a and b; for 16-bit ones, whether each in memory is transposed.
void multiply_in_a_group(Decoder& d) {
  const MatrixForm form = take_matrix_form(d);
  if (form.is_sparse) d.unsupported("unsupported.sparse_wgmma"_id);
  d.ignore({"satfinite", "and", "popc"});
  const std::optional<TensorCore> core = TensorCore::of(d.instruction(), form);
  if (!core || core->words != TensorCore::kMostWords) d.unsupported("unsupported.shape_and_type"_id);
  const Fragment sums = result_fragment(d, form, MatrixForm::d, 0);
  if (int(sums.slots.size()) * sums.elements_per_slot != form.n / 2) d.unsupported("unsupported.result_count"_id);
  GroupProduct product{.instruction = d.index(),
                       .core = *core,
                       .tiles = form.n / TensorCore::kColumns,
                       .sums = {sums, 1, [&](ptx::Cell cell) { return TensorCore::sum_place(cell, form.n); }},
                       .b_descriptor = d.source(2, Type::b64),
                       .keeps_sums = d.source(3, Type::pred)};
  const auto number = [&](size_t position) { return position < d.operand_count() ? d.operand(position).value : 0; };
  if (number(4) * number(5) < 0) product.signs = sign_bits_of(core->a);
  if (d.operand(1).is(ptx::Operand::Kind::list)) {
    const Fragment a = source_fragment(d, form, MatrixForm::a, 1);
    const int run = a.elements_per_slot;
    product.a_in_registers.emplace(a, run, [=](ptx::Cell cell) { return TensorCore::left_place(cell, run); });
  } else {
    product.a_descriptor = d.source(1, Type::b64);
    product.a_is_transposed = number(6) != 0;
  }
  product.b_is_transposed = number(product.a_in_registers ? 6 : 7) != 0;
  d.emit_vectorised(std::move(product));
}

// On the GPU the four warps' products are one, so a warp that has waited for its own knows that the others' are done.
void meet_the_group(Decoder& d) {
  SegmentCode& segment = d.segment();
  segment.is_for_a_warpgroup = true;
  segment.selector = segment.thread_count = d.layout().constant(0, 4);
  d.wait_for_others();
}

}  // namespace

void decode_wgmma(Decoder& d) {
  enum Action : uint8_t { multiply, fence, commit, wait };
  const int action = d.require_one_of({"mma_async", "fence", "commit_group", "wait_group"});
  d.ignore({"sync", "aligned"});
  if (action == multiply) multiply_in_a_group(d);
  if (action == fence || action == wait) meet_the_group(d);
  if (action == commit)
    d.emit(
        [](Warp& warp) { tell(warp, Topic::asynchrony, &Observer::commits, warp.number, warp.active, Queue::matrix); });
  if (action != wait) return;
  d.emit([instruction = d.index(), left = int(d.operand(0).value)](Warp& warp) {
    tell(warp, Topic::asynchrony, &Observer::awaits,
         GroupWait{Queue::matrix, instruction, warp.number, warp.active, left});
  });
}

}  // namespace warploom::exec
