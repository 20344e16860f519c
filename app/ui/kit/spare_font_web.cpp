// A Chinese font would be the largest thing to fetch, and a reader of Chinese has one already. So the browser draws
// each character that we lack, when it is first needed.
#include <imgui_internal.h>

#include <cmath>
#include <vector>

#include "app/ui/kit/spare_font.h"

namespace warploom::ui {

// In window_web.js
extern "C" float js_draw_character(int code, float size, int baseline, int side, unsigned char* coverage);

namespace {

constexpr float kShareOfALine = 0.88F;  // ImGui's sizes count from ascender to descender

bool load_glyph(ImFontAtlas* atlas, ImFontConfig* source, ImFontBaked* font, void* /*state*/, ImWchar code,
                ImFontGlyph* glyph, float* advance_alone) {
  if (code < 0x80) return false;
  const float density = font->RasterizerDensity;
  const float size = kShareOfALine * font->Size * density;
  const int baseline = int(std::ceil(size));
  const int side = int(std::ceil(1.3F * size)) + 2;
  std::vector<unsigned char> coverage(size_t(side) * side);
  const float advance = js_draw_character(code, size, baseline, side, coverage.data()) / density;
  if (advance_alone != nullptr) {
    *advance_alone = advance;
    return true;
  }
  glyph->PackId = ImFontAtlasPackAddRect(atlas, side, side);
  if (glyph->PackId == ImFontAtlasRectId_Invalid) return false;
  glyph->Codepoint = code;
  glyph->Visible = true;
  glyph->AdvanceX = advance;
  glyph->X0 = -1 / density;
  glyph->Y0 = std::round(font->Ascent) - float(baseline) / density;
  glyph->X1 = glyph->X0 + float(side) / density;
  glyph->Y1 = glyph->Y0 + float(side) / density;
  ImFontAtlasBakedSetFontGlyphBitmap(atlas, font, source, glyph, ImFontAtlasPackGetRect(atlas, glyph->PackId),
                                     coverage.data(), ImTextureFormat_Alpha8, side);
  return true;
}

}  // namespace

bool add_spare_font() {
  static ImFontLoader browser;
  browser.Name = "browser";
  browser.FontBakedLoadGlyph = load_glyph;
  ImFontConfig merged;
  merged.MergeMode = true;
  merged.FontLoader = &browser;
  return ImGui::GetIO().Fonts->AddFont(&merged) != nullptr;
}

}  // namespace warploom::ui
