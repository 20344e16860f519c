// What every view is given, and the pieces that they have in common.
#pragma once

#include "app/ui/kit/canvas.h"
#include "app/workspace/session.h"

namespace warploom::ui {

using app::Side;

// What the user has chosen to look at. It outlives runs.
struct Choices {
  std::string view = "overview";
  size_t source_tab = 0;
  size_t colour_by = 0;
  size_t side = 0;  // of an enlarged view that has room for only one: simulated, or measured
};

struct View {
  Canvas& canvas;
  const Theme& theme;
  app::Session& session;
  app::Explorer& explorer;
  Choices& choices;

  const app::Selection& selection() const { return explorer.selection(); }
  const Side& simulated() const { return *explorer.threads()->simulated; }
  const Side* measured() const { return explorer.threads()->measured.get(); }
  // The same, for views that show one side at a time, with tabs to choose it.
  const Side& chosen_side(Rect& tabs) const;

  // Draws a card with its title, and gives the room inside. `enlarges_to` names the view that its corner opens.
  Rect card(const Rect& area, std::string_view title, const char* enlarges_to = nullptr,
            Rect* beside_title = nullptr) const;
  void message(const Rect& area, std::string_view text) const;
  // For a warp that a side has no events for.
  void explain_no_detail(const Rect& area, const Side& side) const;

  std::string warp_name() const;  // "block 3, warp 0"
  std::string source_text(const Side& side, int instruction) const;
};

inline float em(float count = 1) { return Canvas::em(count); }
inline float gap() { return em(0.4F); }
inline bool is_measured(const Side& side) { return side.trace.origin == Trace::Origin::measured; }
inline const char* name_of(const Side& side) { return is_measured(side) ? "measured" : "simulated"; }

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
// The given blocks' warps against time.
void draw_spans(const View& view, Rect area, const std::vector<uint64_t>& blocks, bool with_measured);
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

struct NamedView {
  const char* name;
  const char* title;
  void (*draw)(const View&, Rect);
  bool needs_threads;
};

inline constexpr auto kViews = std::to_array<NamedView>({
    {"overview", "Overview", overview, false},
    {"mapping", "Mapping", mapping_view, true},
    {"chip", "Chip", chip_view, true},
    {"divergence", "Divergence", divergence_view, true},
    {"memory", "Memory", memory_view, true},
    {"timeline", "Timeline", timeline_view, true},
    {"occupancy", "Occupancy", occupancy_view, true},
    {"tile", "Tile", tile_view, false},
});

}  // namespace warploom::ui
