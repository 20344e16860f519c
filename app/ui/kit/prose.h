// A paragraph of Markdown, broken into lines and ready to draw.
#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "app/course/markdown.h"
#include "app/ui/kit/canvas.h"

namespace warploom::ui {

class Prose {
 public:
  Prose(Canvas& canvas, std::string_view markdown, float most_width, Face face = Face::body);

  float width() const { return width_; }
  float height() const { return std::ceil(line_height_ * float(lines_)); }

  // From the top left of `area`. A click on a link opens it in the browser.
  void draw(const Rect& area, Colour colour = 0) const;

 private:
  // As much of one phrase as is on one line.
  struct Scrap {
    size_t phrase;
    std::string text;
    int line;
    float x;
    float width;
  };

  std::pair<ImFont*, float> font_of(const app::Phrase& phrase) const;
  std::vector<Scrap> scraps_between(size_t start, size_t end) const;
  void place(size_t start, size_t end, float most_width);
  void draw_scrap(const Scrap& scrap, const Rect& area, Colour colour) const;

  Canvas& canvas_;
  Face face_;
  std::vector<app::Phrase> phrases_;
  std::string text_;  // of them all
  std::vector<Scrap> scraps_;
  float line_height_;
  int lines_ = 1;
  float x_ = 0;  // where the last line has got to
  float width_ = 0;
};

}  // namespace warploom::ui
