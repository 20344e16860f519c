#include "app/ui/kit/prose.h"

#include <algorithm>

namespace warploom::ui {
namespace {

constexpr float kProseSpacing = 1.2F;
constexpr float kSlant = 0.2F;

size_t next_letter(std::string_view text, size_t at) {
  ++at;
  while (at < text.size() && (uint8_t(text[at]) & 0xc0) == 0x80) ++at;
  return at;
}

// No font for Chinese has italics, so all emphasis is made by leaning the upright letters.
void lean(ImDrawList& drawing, int first_vertex, float middle) {
  for (int i = first_vertex; i < drawing.VtxBuffer.Size; ++i)
    drawing.VtxBuffer[i].pos.x += (middle - drawing.VtxBuffer[i].pos.y) * kSlant;
}

}  // namespace

Prose::Prose(Canvas& canvas, std::string_view markdown, float most_width, Face face)
    : canvas_(canvas),
      face_(face),
      phrases_(app::read_markdown(markdown)),
      line_height_(canvas.font_of(face).second * kProseSpacing) {
  for (const app::Phrase& phrase : phrases_) text_ += phrase.text;
  for (size_t start = 0, end = 1; start < text_.size(); ++end) {
    if (end < text_.size() && text_[end] != '\n' && text_[start] != '\n' && !may_break_at(text_, end)) continue;
    place(start, end, most_width);
    start = end;
  }
}

std::pair<ImFont*, float> Prose::font_of(const app::Phrase& phrase) const {
  const Face face = phrase.is_code ? Face::mono : phrase.is_strong ? Face::bold : face_;
  return {canvas_.font_of(face).first, canvas_.font_of(face_).second};
}

std::vector<Prose::Scrap> Prose::scraps_between(size_t start, size_t end) const {
  std::vector<Scrap> scraps;
  for (size_t phrase = 0, first = 0; phrase < phrases_.size(); first += phrases_[phrase++].text.size()) {
    const size_t from = std::max(start, first);
    const size_t to = std::min(end, first + phrases_[phrase].text.size());
    if (from >= to) continue;
    const auto [font, size] = font_of(phrases_[phrase]);
    const std::string text = text_.substr(from, to - from);
    scraps.push_back({.phrase = phrase, .text = text, .width = font->CalcTextSizeA(size, FLT_MAX, 0, text.c_str()).x});
  }
  return scraps;
}

// Puts a word, a space or a line's end after what is there.
void Prose::place(size_t start, size_t end, float most_width) {
  std::vector<Scrap> word = scraps_between(start, end);
  float width = 0;
  for (const Scrap& scrap : word) width += scrap.width;
  if (width > most_width && next_letter(text_, start) < end) {
    for (; start < end; start = next_letter(text_, start)) place(start, next_letter(text_, start), most_width);
    return;
  }
  const bool is_blank = text_[start] == ' ' || text_[start] == '\n';
  if (text_[start] == '\n' || (x_ > 0 && x_ + width > most_width + 0.5F)) {
    ++lines_;
    x_ = 0;
    if (is_blank) return;
  }
  for (Scrap& scrap : word) {
    scrap.line = lines_ - 1;
    scrap.x = x_;
    x_ += scrap.width;
    if (!scraps_.empty() && scraps_.back().phrase == scrap.phrase && scraps_.back().line == scrap.line) {
      scraps_.back().text += scrap.text;
      scraps_.back().width += scrap.width;
    } else {
      scraps_.push_back(std::move(scrap));
    }
  }
  width_ = std::max(width_, x_);
}

void Prose::draw_scrap(const Scrap& scrap, const Rect& area, Colour colour) const {
  const app::Phrase& phrase = phrases_[scrap.phrase];
  const auto [font, size] = font_of(phrase);
  if (phrase.is_code) Canvas::fill(area.inset(-1, 1), (canvas_.theme.neutral & ~IM_COL32_A_MASK) | 0x30000000, 3);
  if (!phrase.link.empty()) {
    colour = canvas_.theme.blue;
    Canvas::line({area.x, area.bottom() - 2}, {area.right(), area.bottom() - 2}, colour);
    canvas_.name(phrase.link, area);
    if (Canvas::hovered(area)) canvas_.tooltip(as_is(phrase.link));
    if (Canvas::clicked(area))
      ImGui::GetPlatformIO().Platform_OpenInShellFn(ImGui::GetCurrentContext(), phrase.link.c_str());
  }
  ImDrawList& drawing = *ImGui::GetWindowDrawList();
  const int first_vertex = drawing.VtxBuffer.Size;
  const ImVec2 start{std::round(area.x), std::round(area.y + (area.h - size) / 2)};
  drawing.AddText(font, size, start, colour, scrap.text.c_str());
  // The font for Chinese has one weight, so its bold is struck twice.
  if (phrase.is_strong && canvas_.language == app::Language::chinese)
    drawing.AddText(font, size, {start.x + 1, start.y}, colour, scrap.text.c_str());
  if (phrase.is_emphasised) lean(drawing, first_vertex, area.centre().y);
}

void Prose::draw(const Rect& area, Colour colour) const {
  if (canvas_.on_drawn) canvas_.on_drawn(as_is(text_), face_);
  const int lines_shown = int((area.h + 3) / line_height_);
  if (lines_shown < lines_) {
    canvas_.cut_texts.insert(text_);
    if (Canvas::hovered(area)) canvas_.tooltip(as_is(text_));
  }
  for (const Scrap& scrap : scraps_) {
    if (scrap.line >= lines_shown) break;
    draw_scrap(scrap, {area.x + scrap.x, area.y + line_height_ * float(scrap.line), scrap.width, line_height_},
               colour != 0 ? colour : canvas_.theme.text);
  }
}

}  // namespace warploom::ui
