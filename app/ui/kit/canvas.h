// What views draw with. Text is only ever drawn, never taken as an ImGui label or a format.
// Messages are put into the language in use as they are drawn.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "app/text/language.h"
#include "app/ui/kit/cell_painter.h"
#include "app/ui/kit/text.h"

namespace warploom::ui {

enum class Face : uint8_t { body, small, large, bold, heading, mono, small_mono };
enum class Align : uint8_t { left, centre, right };
enum class Icon : uint8_t { enlarge, shrink, tick, down, play, pause, back, forward, first, last };

struct Style {
  Face face = Face::body;
  Colour colour = 0;  // the theme's text colour
  Align align = Align::left;
};

struct Cell {
  int64_t column;
  int64_t row;
};

class Canvas {
 public:
  using Key = std::pair<Colour, Text>;
  using CellColour = std::function<Colour(int64_t column, int64_t row)>;

  Canvas() : theme(Theme::dark()), fonts_(Fonts::load()) {}

  void begin_frame();
  void end_frame() { painter_.upload(); }

  // The size of body text, of which all other sizes are multiples.
  static float em(float count = 1) { return count * ImGui::GetStyle().FontSizeBase * ImGui::GetStyle().FontScaleMain; }

  static void fill(const Rect& area, Colour colour, float rounding = 0);
  static void outline(const Rect& area, Colour colour, float thickness = 1);
  static void line(ImVec2 from, ImVec2 to, Colour colour, float thickness = 1);
  static void icon(const Rect& area, Icon icon, Colour colour);
  void mark_selected(const Rect& area) const { outline(area, theme.selection, em(0.1F)); }

  std::string say(const Text& text) const { return text.in(app::catalogue_of(language)); }
  bool has_chinese() const { return fonts_.has_chinese; }

  float width_of(const Text& text, Face face = Face::body) const;
  // One line, centred in height. What does not fit is cut, and shown whole on hover.
  void text(const Rect& area, const Text& text, Style style = {}) const;
  // With up to six significant digits, as room allows.
  void number(const Rect& area, double value, Style style = {}) const;
  float height_of(const Text& text, float width, Face face = Face::body) const;
  void paragraph(const Rect& area, const Text& text, Style style = {}) const;
  // Both take the room that they need from the bottom of `area`.
  void caption(Rect& area, const Text& text, Style style = {}) const;
  void legend(Rect& area, const std::vector<Key>& keys);
  std::vector<std::string_view> lines_of(std::string_view text, float width, Face face) const;
  // For numbers in cells: the size of type at which they fit, or 0 if it would be too small to read.
  float size_to_fit(const Rect& cell, const std::string& text) const;
  void stamp(const Rect& cell, const std::string& text, float size, Colour ground) const;
  void push_font(Face face) const;
  std::pair<ImFont*, float> font_of(Face face) const;

  // Asks for at most one colour for each pixel or two. Returns the cell under the mouse.
  std::optional<Cell> cells(const Rect& area, int64_t columns, int64_t rows, const CellColour& colour_of);
  // For CellMap, which fills in its colours.
  std::span<Colour> raster(const Rect& area, int columns, int rows) { return painter_.add(area, columns, rows); }

  static bool hovered(const Rect& area);
  static bool clicked(const Rect& area);
  void tooltip(const Text& text) const;
  bool button(const Rect& area, const Text& label, Colour colour = 0, bool enabled = true);
  // Takes the room that its label needs from one end of `area`.
  bool button_at(Align end, Rect& area, const Text& label, Colour colour = 0, bool enabled = true);
  bool icon_button(const Rect& area, const Text& meaning, Icon icon, Colour colour = 0);
  // Takes the room for a row of choices from the left of `area`. Returns true if `chosen` changed.
  bool tabs(Rect& area, const std::vector<Text>& labels, size_t& chosen);
  float width_of_tabs(const std::vector<Text>& labels) const;

  // One line of code to edit. Returns true if it was changed.
  bool field(const Rect& area, const std::string& id, std::string& text);
  // The same with a hint while it is empty. Returns true once Enter is pressed on some text.
  bool entry(const Rect& area, const std::string& id, const Text& hint, std::string& text);
  // A button that opens a popup, which `items` fills.
  void drop_down(const Rect& area, const std::string& id, const Text& label, const std::function<void()>& items);
  // For use inside a popup.
  bool menu_item(const Text& label, bool is_chosen = false);
  // The room inside a modal popup, if it is open. The caller then ends it with ImGui::EndPopup().
  static std::optional<Rect> begin_dialog(const char* id, float width, float height);

  // Rows of one height that scroll. `draw` is called for those in sight, and `keep_in_sight` is scrolled to when it
  // changes.
  static void list(const char* id, const Rect& area, size_t rows, float row_height, std::optional<size_t> keep_in_sight,
                   const std::function<void(size_t, const Rect&)>& draw);

  // Named places of the last frame, by which tests find what to click. A control's name is the words on it.
  void name(const std::string& what, const Rect& area) { landmarks[what] = area; }

  Theme theme;
  app::Language language = app::Language::english;
  std::function<void(const Text&, Face)> on_drawn;  // for a test to read the screen by
  mutable std::set<std::string> cut_texts;          // of the last frame: those that did not fit
  std::map<std::string, Rect> landmarks;

 private:
  std::string shown(const Text& text, Face face) const;
  void put(const Rect& area, std::string_view text, Style style) const;

  Fonts fonts_;
  CellPainter painter_;
};

}  // namespace warploom::ui
