// The first rows of a box in shared memory, with and without a swizzle, and the banks that one column of them is in.
#include "app/ui/views/view.h"
#include "sim/analysis/copies.h"

namespace warploom::ui {
namespace {

using analysis::Swizzling;

constexpr int kMostLines = 16;

// Each cell is a piece of 16 bytes, and each column of cells is four banks.
void draw_pieces(const View& view, Rect area, const Swizzling& box, int piece, MessageId title) {
  const int passes = box.passes_for(piece);
  const Colour colour = passes > 1 ? view.theme.orange : view.theme.green;
  Rect top = area.cut_top(em(1.2F));
  view.canvas.text(top.cut_right(em(5)), {"swizzle_view.passes"_id, {{"passes", passes}}},
                   {Face::bold, colour, Align::right});
  view.canvas.text(top, {title, {{"bytes", box.map.swizzle_bytes()}}}, {Face::small});
  view.canvas.name(fmt::format("swizzle {} in {} passes", box.map.swizzle_bytes(), passes), area);
  const int lines =
      std::min(box.place_of(box.rows() - 1, box.pieces_in_a_row() - 1) / Swizzling::kPiecesInALine + 1, kMostLines);
  area.h = std::min(area.h, float(lines) * em(2) + em(1.1F));
  const Rect banks = area.cut_bottom(em(1.1F));
  for (int i = 0; i < Swizzling::kPiecesInALine; ++i) {
    view.canvas.text(banks.column(float(i), Swizzling::kPiecesInALine), as_is(fmt::format("{}–{}", 4 * i, 4 * i + 3)),
                     {Face::small, view.theme.dim, Align::centre});
  }
  for (int row = 0; row < box.rows(); ++row) {
    for (int each = 0; each < box.pieces_in_a_row(); ++each) {
      const int line = box.place_of(row, each) / Swizzling::kPiecesInALine;
      if (line >= lines) continue;
      const Rect cell =
          area.row(float(line), float(lines), 1)
              .column(float(box.place_of(row, each) % Swizzling::kPiecesInALine), Swizzling::kPiecesInALine, 1);
      const float shade = 0.12F + 0.3F * float(each) / float(box.pieces_in_a_row());
      Canvas::fill(cell, each == piece ? colour : mix(view.theme.panel, view.theme.blue, shade));
      if (cell.h > em(0.75F))
        view.canvas.text(cell, as_is(std::to_string(each)),
                         {Face::small, each == piece ? view.theme.panel : 0, Align::centre});
      if (Canvas::hovered(cell)) view.canvas.tooltip({"swizzle_view.piece"_id, {{"row", row}, {"piece", each}}});
      if (Canvas::clicked(cell)) view.choices.piece = each;
    }
  }
}

// The narrowest that holds a row, or the widest that there is.
TensorMap::Swizzle swizzle_for(const TensorMap& map) {
  using enum TensorMap::Swizzle;
  return map.row_bytes() <= 32 ? bytes_32 : map.row_bytes() <= 64 ? bytes_64 : bytes_128;
}

}  // namespace

void draw_swizzle(const View& view, Rect area, const TensorMap& map, uint32_t shared_address) {
  const bool is_swizzled = map.swizzle != TensorMap::Swizzle::none;
  Swizzling plain(map, shared_address);
  Swizzling swizzled(map, shared_address);
  if (plain.pieces_in_a_row() == 0) return;
  plain.map.swizzle = TensorMap::Swizzle::none;
  if (!is_swizzled) swizzled.map.swizzle = swizzle_for(map);
  const int piece = view.choices.piece % plain.pieces_in_a_row();
  view.canvas.caption(area, {"swizzle_view.means"_id, {{"piece", piece}, {"rows", plain.rows()}}},
                      {Face::small, view.theme.dim});
  draw_pieces(view, area.column(0, 2, em(2)), plain, piece,
              is_swizzled ? "swizzle_view.without"_id : "swizzle_view.plain"_id);
  if (swizzled.map.problem().empty()) {
    draw_pieces(view, area.column(1, 2, em(2)), swizzled, piece,
                is_swizzled ? "swizzle_view.swizzled"_id : "swizzle_view.with"_id);
  } else {
    view.message(area.column(1, 2, em(2)), "swizzle_view.too_wide"_id);
  }
}

}  // namespace warploom::ui
