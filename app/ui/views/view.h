// What every view is given, and the pieces that they have in common.
#pragma once

#include "app/session/session.h"
#include "app/ui/kit/canvas.h"
#include "app/ui/views/parameters.h"

namespace warploom::ui {

using app::Side;

enum class SourceTab : uint8_t { cuda, ptx, sass, edit, launch };

// What the user has chosen to look at. It outlives runs.
struct Choices {
  std::string view = "overview";
  SourceTab source_tab = SourceTab::cuda;
  std::string edited_file;
  size_t colour_by = 0;
  size_t side = 0;  // of an enlarged view that has room for only one: simulated, or measured
  std::string swept_parameter;
  std::string swept_figure = "cycles";
  size_t host_event = SIZE_MAX;
  int host_line = 0;  // the selected line when the host view last looked; a new one selects its call
  std::pair<double, double> host_window{0, 1};  // its start and length, as shares of the whole
  bool hides_figures = false;                   // while a class guesses
};

// What there is to draw with even before a first run.
struct Frame {
  Canvas& canvas;
  const Theme& theme;
  app::Session& session;
  Choices& choices;
  app::Language language;
  const std::string& remote;  // where the GPU is

  // Draws a card with its title, and gives the room inside. `enlarges_to` names the view that its corner opens.
  Rect card(const Rect& area, std::string_view title, const char* enlarges_to = nullptr,
            Rect* beside_title = nullptr) const;
  void message(const Rect& area, std::string_view text) const;
};

struct View : Frame {
  app::Explorer& explorer;
  bool is_veiled;  // nothing that the run found may show yet

  const app::Selection& selection() const { return explorer.selection(); }
  const Side& simulated() const { return *explorer.threads()->simulated; }
  const Side* measured() const { return explorer.threads()->measured.get(); }
  // The same, for views that show one side at a time, with tabs to choose it.
  const Side& chosen_side(Rect& tabs) const;

  // For a warp that a side has no events for.
  void explain_no_detail(const Rect& area, const Side& side) const;

  // In the language in use, with its figures filled in.
  std::string lesson_text(const app::Words& words) const;
  // The same in every view. Neighbours in the grid differ.
  Colour colour_of_block(const Side& side, uint64_t block) const;
  std::string warp_name() const;  // "block 3, warp 0"
  std::string source_text(const Side& side, int instruction) const;
};

inline float em(float count = 1) { return Canvas::em(count); }
inline float gap() { return em(0.4F); }
inline bool is_measured(const Side& side) { return side.trace.origin == Trace::Origin::measured; }
inline const char* name_of(const Side& side) { return is_measured(side) ? "measured" : "simulated"; }

inline const char* title_of(const Side& side) {
  return !is_measured(side) ? "Simulated" : side.is_recorded ? "Measured, from a recording" : "Measured";
}
std::string in_bytes(double bytes);          // "1.5 KiB"
std::string figure_label(std::string name);  // "measured: global load sectors"

float height_of_findings(const Canvas& canvas, float width, const std::vector<Finding>& findings);
void draw_findings(const Frame& frame, const Rect& area, const std::vector<Finding>& findings,
                   const std::function<void(const Finding&)>& select);
void draw_printed(const Canvas& canvas, const Rect& area, std::string_view text);
std::string lane_value(const Side& side, const WarpDetail& warp, const Event& event, int lane);
void draw_lane_values(const View& view, Rect area);
void draw_sweep(const View& view, const Rect& whole);

// The small pictures of the overview, which the enlarged views use too. Each draws one side.
void draw_warps(const View& view, Rect area, const Side& side);
void draw_story(const View& view, Rect area, const Side& side);
void draw_access(const View& view, Rect area, const Side& side);
void draw_tiles(const View& view, Rect area);
void draw_tile_operations(const View& view, Rect area);
void draw_tile_footprint(const View& view, Rect area);
void draw_derived_footprints(const View& view, const Rect& area);
// A buffer as a map, coloured by who touches each element. A click selects them.
void draw_buffer(const View& view, Rect area, const Side& side, const app::Sides::Array& array, size_t colour_by);
// The warps of some simulated blocks against time, and below them those of some measured blocks.
void draw_spans(const View& view, Rect area, const std::vector<uint64_t>& blocks,
                const std::vector<uint64_t>& measured_blocks);
std::vector<Canvas::Key> stall_keys(const View& view, const std::vector<uint64_t>& blocks);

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
void output_view(const View& view, Rect area);
void compare_view(const View& view, Rect area);
void chart_view(const View& view, Rect area);
void host_view(const Frame& frame, Rect area);

struct NamedView {
  enum class Need : uint8_t { run, threads, chart, program };

  const char* name;
  const char* title;
  void (*draw)(const View&, Rect);
  Need need;
};

inline constexpr auto kViews = std::to_array<NamedView>({
    {"overview", "Overview", overview, NamedView::Need::run},
    {"mapping", "Mapping", mapping_view, NamedView::Need::threads},
    {"chip", "Chip", chip_view, NamedView::Need::threads},
    {"divergence", "Divergence", divergence_view, NamedView::Need::threads},
    {"memory", "Memory", memory_view, NamedView::Need::threads},
    {"timeline", "Timeline", timeline_view, NamedView::Need::threads},
    {"occupancy", "Occupancy", occupancy_view, NamedView::Need::threads},
    {"tile", "Tile", tile_view, NamedView::Need::run},
    {"values", "Values", values_view, NamedView::Need::threads},
    {"hierarchy", "Hierarchy", hierarchy_view, NamedView::Need::threads},
    {"output", "Output", output_view, NamedView::Need::run},
    {"compare", "Compare", compare_view, NamedView::Need::run},
    {"chart", "Chart", chart_view, NamedView::Need::chart},
    {"host", "Host", [](const View& view, Rect area) { host_view(view, area); }, NamedView::Need::program},
});

}  // namespace warploom::ui
