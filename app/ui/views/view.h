// What every view is given, and the pieces that they have in common.
#pragma once

#include "app/session/session.h"
#include "app/ui/kit/canvas.h"
#include "app/ui/views/parameters.h"

namespace warploom::ui {

using app::Side;
using app::ViewKind;

enum class SourceTab : uint8_t { cuda, ptx, sass, edit, launch };

enum class Crew : uint8_t { block, warp, thread };

// What the user has chosen to look at. It outlives runs.
struct Choices {
  ViewKind view = ViewKind::overview;
  SourceTab source_tab = SourceTab::cuda;
  std::string edited_file;
  size_t colour_by = 0;
  size_t side = 0;             // of an enlarged view that has room for only one: simulated, or measured
  Crew follows = Crew::block;  // in the Arrays and Flow views
  int lane = 0;
  std::string picture;                                 // of a view, for Present mode
  std::map<std::string, std::vector<int64_t>> shapes;  // of arrays, less their first extent
  std::string typed_shape;
  std::optional<bool> shades_arrays;                 // by their contents
  std::optional<std::pair<int, int64_t>> flow_node;  // its row and its index
  std::string swept_parameter;
  std::string swept_figure = "cycles";
  size_t copy = 0;  // among a block's operations, where one event started several
  int piece = 0;    // of a box's rows, whose banks are marked
  int holder = 0;   // the thread whose part of a matrix is marked
  size_t host_event = SIZE_MAX;
  int host_line = 0;  // the selected line when the host view last looked; a new one selects its call
  std::pair<double, double> host_window{0, 1};  // its start and length, as shares of the whole

  // For debugging.
  std::optional<std::pair<size_t, uint64_t>> element;  // of the output, by its buffer and its index
  size_t shows_block = 0;                              // in the table of variables: one warp, or all
  size_t first_column = 0;
  std::string new_watch;
  std::string new_watchpoint;
  std::set<std::string> toggled;  // the branches of a history that the user has folded or unfolded
  debug::Question toggled_in;
  bool awaits_mistake = false;  // of a task's verdict, to go to once the run that has it is on show

  bool hides_figures = false;  // while a class guesses
};

// One card of a view. `beside` is the room next to its title.
struct Picture {
  std::string name;  // in a lesson's step
  Text title;
  Rect place;
  std::function<void(Rect inside, Rect beside)> draw;
  std::optional<ViewKind> enlarges_to;
};

// What there is to draw with even before a first run.
struct Frame {
  Canvas& canvas;
  const Theme& theme;
  app::Session& session;
  Choices& choices;
  app::Language language;
  const std::string& remote;  // where the GPU is
  bool is_presenting = false;

  // Draws a card with its title, and gives the room inside. `enlarges_to` names the view that its corner opens.
  Rect card(const Rect& area, const Text& title, std::optional<ViewKind> enlarges_to = {},
            Rect* beside_title = nullptr) const;
  void message(const Rect& area, const Text& text) const;
  // Draws each in its place. In Present mode one fills `whole`, by default the first, and its title is a menu of the
  // rest.
  void show(const Rect& whole, const std::vector<Picture>& pictures) const;
};

struct View : Frame {
  app::Explorer& explorer;
  bool is_veiled;  // nothing that the run found may show yet

  const app::Selection& selection() const { return explorer.selection(); }
  const Side& simulated() const { return *explorer.threads()->simulated; }
  const Side* measured() const { return explorer.threads()->measured.get(); }
  // The same, for views that show one side at a time, with tabs to choose it.
  const Side& chosen_side(Rect& tabs) const;

  // A picture for each side that there is, the chosen one first.
  std::vector<Picture> both_sides(const Rect& area, const Text& simulated_title,
                                  void (*draw)(const View&, Rect, const Side&)) const;

  // For a warp that a side has no events for.
  void explain_no_detail(const Rect& area, const Side& side) const;
  void explain_no_threads(const Rect& area) const;

  // In the language in use, with its figures filled in.
  Text lesson_text(const app::Words& words) const;
  // The same in every view. Neighbours in the grid differ.
  Colour colour_of_block(const Side& side, uint64_t block) const;
  Message warp_name() const;  // "block 3, warp 0"
  std::string source_text(const Side& side, int instruction) const;
};

inline float em(float count = 1) { return Canvas::em(count); }
inline float gap() { return em(0.4F); }
inline bool is_measured(const Side& side) { return side.trace.origin == Trace::Origin::measured; }
// For the names of places, which are not drawn.
inline const char* name_of(const Side& side) { return is_measured(side) ? "measured" : "simulated"; }

inline MessageId title_of(const Side& side) {
  return !is_measured(side) ? "views.simulated_title"_id
         : side.is_recorded ? "views.recorded_title"_id
                            : "views.measured_title"_id;
}
inline MessageId side_label(const Side& side) { return is_measured(side) ? "views.measured"_id : "views.simulated"_id; }
Message block_name(const Side& side, uint64_t block);  // "block (3, 1)"
std::string in_bytes(double bytes);                    // "1.5 KiB"

float height_of_findings(const Canvas& canvas, float width, const std::vector<Finding>& findings);
void draw_findings(const Frame& frame, const Rect& area, const std::vector<Finding>& findings,
                   const std::function<void(const Finding&)>& select,
                   const std::function<void(const Finding&)>& debug = nullptr);
void draw_printed(const Canvas& canvas, const Rect& area, std::string_view text);
std::string lane_value(const Side& side, const WarpDetail& warp, const Event& event, int lane);
std::string format_result(const Side& side, int instruction, uint64_t bits);
void draw_lane_values(const View& view, Rect area);
void draw_sweep(const View& view, const Rect& whole);

// The small pictures of the overview, which the enlarged views use too. Each draws one side.
void draw_warps(const View& view, Rect area, const Side& side);
void draw_story(const View& view, Rect area, const Side& side);
void draw_access(const View& view, Rect area, const Side& side);
void draw_tiles(const View& view, Rect area);
void draw_tile_values(const View& view, Rect area, const TileEvent& tile);
void draw_tile_operations(const View& view, Rect area);
void draw_tile_footprint(const View& view, Rect area);
void draw_derived_footprints(const View& view, Rect area);
// A buffer as a map, coloured by who touches each element. A click selects them.
void draw_buffer(const View& view, Rect area, const Side& side, const app::Sides::Array& array, size_t colour_by);
// Of the elements that draw_buffer() finds no one for: untouched if the trace is whole, and otherwise unknown.
Canvas::Key key_of_unowned(const View& view, const Side& side);
// The warps of some simulated blocks against time, and below them those of some measured blocks.
void draw_spans(const View& view, Rect area, const std::vector<uint64_t>& blocks,
                const std::vector<uint64_t>& measured_blocks, const analysis::Pipeline* pipeline = nullptr);
std::vector<Canvas::Key> stall_keys(const View& view, const std::vector<uint64_t>& blocks);

// The parts of views that only some kernels have.
void draw_swizzle(const View& view, Rect area, const TensorMap& map, uint32_t shared_address);
void draw_cluster(const View& view, Rect area, const Side& side);
void draw_lowered_parts(const View& view, Rect area);

// Each fills the room of the overview.
void overview(const View& view, Rect area);
void mapping_view(const View& view, Rect area);
void chip_view(const View& view, Rect area);
void divergence_view(const View& view, Rect area);
void memory_view(const View& view, Rect area);
void timeline_view(const View& view, Rect area);
void occupancy_view(const View& view, Rect area);
void tile_view(const View& view, Rect area);
void values_view(const View& view, Rect area);
void hierarchy_view(const View& view, Rect area);
void arrays_view(const View& view, Rect area);
void flow_view(const View& view, Rect area);
void output_view(const View& view, Rect area);
void debug_view(const View& view, Rect area);
void compare_view(const View& view, Rect area);
void roofline_view(const View& view, Rect area);
void copies_view(const View& view, Rect area);
void matrices_view(const View& view, Rect area);
void chart_view(const View& view, Rect area);
void host_view(const Frame& frame, Rect area);

// Calls the one of those that draws this kind.
void draw_view(ViewKind kind, const View& view, const Rect& area);

}  // namespace warploom::ui
