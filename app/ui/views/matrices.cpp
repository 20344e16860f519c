// The matrices of one instruction for tensor cores, with the lane that holds each element.
#include <cmath>

#include "app/ui/views/line_name.h"
#include "app/ui/views/view.h"
#include "sim/ptx/matrices.h"

namespace warploom::ui {
namespace {

using ptx::MatrixOperand;

struct Product {
  const Kernel& kernel;
  int instruction;
  int first_warp;  // of the one or four that hold it
  int threads;
  std::vector<MatrixOperand> operands;

  const MatrixOperand* named(char name) const {
    const auto found = std::ranges::find(operands, name, &MatrixOperand::name);
    return found == operands.end() ? nullptr : &*found;
  }

  std::string register_of(const MatrixOperand& matrix, const MatrixOperand::Holder& holder) const {
    const ptx::Operand& list = kernel.instruction(instruction).operands[matrix.position];
    const ptx::Operand& item = size_t(holder.item) < list.items.size() ? list.items[holder.item] : list;
    return item.is(ptx::Operand::Kind::reg) ? kernel.module->registers[item.index].name : "";
  }

  Message name_of(int thread) const {
    return {"matrices_view.lane"_id, {{"lane", thread % kWarpSize}, {"warp", first_warp + thread / kWarpSize}}};
  }
};

// The selected warp's next one, or else its last. A warp that has none shows the block's nearest in time.
size_t product_on_show(const View& view, const std::vector<app::WarpEvent>& events, const BlockDetail& block) {
  const app::Selection& at = view.selection();
  const auto fitness = [&](const app::WarpEvent& it) {
    if (it.warp != at.warp)
      return std::tuple(false, false, -std::abs(block.warps[it.warp].events[it.event].cycle - at.cycle));
    return std::tuple(true, it.event >= at.event, -std::abs(double(it.event - at.event)));
  };
  return std::ranges::max_element(events, {}, fitness) - events.begin();
}

// Four lanes share a row, so they take four colours. A warpgroup's warps take one each.
Colour colour_of_holder(const View& view, const Product& product, int thread) {
  if (thread == view.choices.holder) return view.theme.orange;
  const Colour hue = view.theme.series(product.threads > kWarpSize ? thread / kWarpSize : thread);
  const int shade = product.threads > kWarpSize ? thread + thread / 4 : thread / 4;
  return mix(view.theme.panel, hue, shade % 2 == 0 ? 0.5F : 0.3F);
}

// Its title stands in the room above `area`.
void draw_matrix(const View& view, const Rect& area, const Product& product, const MatrixOperand& matrix) {
  view.canvas.text(
      {area.x, area.y - em(1.2F), em(12), em(1.1F)},
      as_is(fmt::format("{} {}×{} {}", matrix.name, matrix.rows, matrix.columns, ptx::name_of(matrix.type))),
      {Face::small_mono});
  view.canvas.name(fmt::format("matrix {}", matrix.name), area);
  if (matrix.holders.empty()) {
    Canvas::fill(area, view.theme.empty, 2);
    if (area.w > em(4) && area.h > em(1.2F)) view.message(area, "matrices_view.in_shared"_id);
    return;
  }
  const auto holder_at = [&](int64_t x, int64_t y) -> const MatrixOperand::Holder& {
    return matrix.holders[y * matrix.columns + x];
  };
  const auto cell = view.canvas.cells(area, matrix.columns, matrix.rows, [&](int64_t x, int64_t y) {
    return colour_of_holder(view, product, holder_at(x, y).thread);
  });
  const bool has_numbers = area.w / float(matrix.columns) > em(1.05F) && area.h / float(matrix.rows) > em(0.8F);
  for (int y = 0; has_numbers && y < matrix.rows; ++y) {
    for (int x = 0; x < matrix.columns; ++x) {
      const int thread = holder_at(x, y).thread;
      view.canvas.text(area.row(float(y), float(matrix.rows)).column(float(x), float(matrix.columns)),
                       as_is(std::to_string(thread % kWarpSize)),
                       {Face::small, thread == view.choices.holder ? view.theme.panel : 0, Align::centre});
    }
  }
  if (!cell) return;
  const MatrixOperand::Holder& holder = holder_at(cell->column, cell->row);
  view.canvas.tooltip({"matrices_view.element"_id,
                       {{"element", fmt::format("{}[{}][{}]", matrix.name, cell->row, cell->column)},
                        {"lane", product.name_of(holder.thread)},
                        {"register", product.register_of(matrix, holder)}}});
  if (Canvas::clicked(area)) view.choices.holder = holder.thread;
}

// As in a textbook: each element of D is where a row of A meets a column of B.
void draw_product(const View& view, Rect area, const Product& product) {
  const float title = em(1.5F);
  const MatrixOperand* a = product.named('A');
  const MatrixOperand* b = product.named('B');
  const MatrixOperand& d = product.operands.back();
  const bool is_alone = product.operands.size() == 1;
  const auto columns = float(d.columns + (is_alone ? 0 : a->columns));
  const auto rows = float(d.rows + (is_alone ? 0 : b->rows));
  const float down = std::min((area.h - (is_alone ? 1 : 2) * title) / rows, em(2));
  const float across = std::min((area.w - em(7)) / columns, std::max(down * 1.5F, em(0.5F)));
  if (down <= 0 || across <= 0) return;
  const float left = is_alone ? 0 : std::max(across * float(a->columns), em(6)) + em();
  area.cut_left((area.w - left - across * float(d.columns)) / 2);
  const auto draw_at = [&](const MatrixOperand& matrix, float x, float y) {
    draw_matrix(view, {area.x + x, area.y + y + title, across * float(matrix.columns), down * float(matrix.rows)},
                product, matrix);
  };
  const float top = is_alone ? 0 : down * float(b->rows) + title;
  draw_at(d, left, top);
  if (is_alone) return;
  draw_at(*a, 0, top);
  draw_at(*b, left, 0);
}

// A row for each of one lane's registers.
void draw_holdings(const View& view, const Rect& area, const Product& product) {
  std::map<std::pair<char, int>, std::pair<std::string, std::map<int, std::string>>> registers;
  for (const MatrixOperand& matrix : product.operands) {
    if (matrix.name == 'C' && product.operands.size() > 1) continue;  // it lies as D does
    for (int i = 0; i < std::ssize(matrix.holders); ++i) {
      const MatrixOperand::Holder& holder = matrix.holders[i];
      if (holder.thread != view.choices.holder) continue;
      auto& [name, parts] = registers[{matrix.name, holder.item}];
      name = product.register_of(matrix, holder);
      parts[holder.part] = fmt::format("{}[{}][{}]", matrix.name, i / matrix.columns, i % matrix.columns);
    }
  }
  Canvas::list("holdings", area, registers.size(), em(1.25F), std::nullopt, [&](size_t index, Rect row) {
    const auto& [name, parts] = std::next(registers.begin(), int64_t(index))->second;
    const std::string first = parts.begin()->second;
    const std::string held =
        parts.size() == 1 ? first : first + (parts.size() == 2 ? " " : "…") + parts.rbegin()->second;
    view.canvas.name("holds " + held, row);
    view.canvas.text(row.cut_left(em(3.8F)), as_is(name), {Face::small_mono, view.theme.dim});
    view.canvas.text(row, as_is(held), {Face::small_mono});
  });
}

// To the warp's own instruction before or after the one on show.
void offer_neighbours(const View& view, Rect& area, const std::vector<app::WarpEvent>& events,
                      const app::WarpEvent& shown) {
  std::vector<app::WarpEvent> own;
  std::ranges::copy_if(events, std::back_inserter(own),
                       [&](const app::WarpEvent& it) { return it.warp == shown.warp; });
  const size_t at = std::ranges::find(own, shown) - own.begin();
  if (view.canvas.icon_button(area.cut_right(em(1.8F), em(0.2F)), "matrices_view.next"_id, Icon::forward))
    view.explorer.select_event(own[std::min(at + 1, own.size() - 1)]);
  if (view.canvas.icon_button(area.cut_right(em(1.8F), em(0.5F)), "matrices_view.previous"_id, Icon::back))
    view.explorer.select_event(own[std::max<size_t>(at, 1) - 1]);
  view.canvas.text(area, {"matrices_view.count"_id, {{"number", at + 1}, {"count", own.size()}}},
                   {Face::small, view.theme.dim, Align::right});
}

Message describe_product(const Product& product) {
  if (product.operands.size() == 1) return "matrices_view.fragment"_id;
  const ptx::MatrixForm form = *ptx::matrix_form_of(product.kernel.instruction(product.instruction));
  return {form.is_for_a_warpgroup ? "matrices_view.by_warpgroup"_id
          : form.is_voltas()      ? "matrices_view.by_quarters"_id
                                  : "matrices_view.by_warp"_id,
          {{"count", form.m * form.n * form.k}}};
}

}  // namespace

void matrices_view(const View& view, Rect area) {
  const Side& side = view.simulated();
  const BlockDetail* block = side.trace.detail_of(view.selection().block);
  const std::vector<app::WarpEvent>& events = view.explorer.matrix_events();
  if (block == nullptr) return view.explain_no_detail(view.card(area, "view.matrices"_id), side);
  if (events.empty()) return view.message(view.card(area, "view.matrices"_id), "matrices_view.none"_id);
  const app::WarpEvent shown = events[product_on_show(view, events, *block)];
  const int number = block->warps[shown.warp].events[shown.event].instruction;
  const ptx::Instruction& instruction = side.kernel()->instruction(number);
  const int warps = instruction.is(ptx::Opcode::wgmma) ? ptx::kWarpsInAGroup : 1;
  const Product product{*side.kernel(), number, shown.warp / warps * warps, warps * kWarpSize,
                        ptx::matrix_operands(instruction)};
  if (product.operands.empty()) return view.message(view.card(area, "view.matrices"_id), "matrices_view.none"_id);
  view.choices.holder %= product.threads;

  const auto draw_matrices = [&](Rect inside, Rect beside) {
    offer_neighbours(view, beside, events, shown);
    view.canvas.text(inside.cut_top(em(1.1F)), as_is(side.kernel()->module->spelling(number)),
                     {Face::small_mono, view.theme.dim});
    view.canvas.caption(inside, sentences({describe_product(product), "matrices_view.click"_id}));
    draw_product(view, inside.inset(0, em(0.2F)), product);
  };
  const Rect whole = area;
  const Rect right = area.cut_right(em(17), gap());
  view.show(whole, {{"matrices",
                     {"matrices_view.title"_id, {{"line", line_name(side, number)}, {"warp", shown.warp}}},
                     area,
                     draw_matrices},
                    {"registers",
                     {"matrices_view.holdings"_id, {{"lane", product.name_of(view.choices.holder)}}},
                     right,
                     [&](Rect inside, Rect) { draw_holdings(view, inside, product); }}});
}

}  // namespace warploom::ui
