#include "app/ui/kit/theme.h"

#include <optional>

#include "app/installed/fonts.h"
#include "app/ui/kit/spare_font.h"

namespace warploom::ui {
namespace {

constexpr float kTextSize = 16;

constexpr Colour rgb(uint32_t hex) { return IM_COL32(hex >> 16, hex >> 8 & 0xff, hex & 0xff, 0xff); }

// Says whether it has Chinese.
bool load_font(ImFont*& font, std::initializer_list<const char*> names) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  const std::optional<os::Path> path = app::find_font(names);
  font = path ? atlas.AddFontFromFileTTF(path->string().c_str()) : atlas.AddFontDefault();
  return add_spare_font();
}

}  // namespace

Colour mix(Colour from, Colour to, float share) {
  Colour result = 0;
  for (int shift = 0; shift < 32; shift += 8)
    result |= Colour(float(from >> shift & 0xff) * (1 - share) + float(to >> shift & 0xff) * share + 0.01F) << shift;
  return result;
}

Theme Theme::dark() {
  return {rgb(0x13161b), rgb(0x1d2128), rgb(0x2a303a), rgb(0x2d6384),
          rgb(0x27445a), rgb(0xe8ebf0), rgb(0x9aa3b2), rgb(0x363c47),
          rgb(0x7f8aa0), rgb(0xf0e442), rgb(0x56b4e9), rgb(0x2bb689),
          rgb(0xcc79a7), rgb(0x949cf5), rgb(0xe69f00), rgb(0xf7665a),
          rgb(0xf3dcae), rgb(0x96693c), rgb(0x3563c0), {rgb(0x35c2b4), rgb(0x958cf2), rgb(0x8fbf3f), rgb(0xcb62d6)}};
}

Theme Theme::light() {
  return {rgb(0xdfe3e9), rgb(0xffffff), rgb(0xe6e9ef), rgb(0xa6d2ee),
          rgb(0xd3e9f8), rgb(0x14181f), rgb(0x4f5867), rgb(0xd5d9e0),
          rgb(0x6c7789), rgb(0x14181f), rgb(0x0072b2), rgb(0x008561),
          rgb(0xb8508c), rgb(0x6259cf), rgb(0xc47a00), rgb(0xc4301c),
          rgb(0xe6cb96), rgb(0x70491f), rgb(0x8db9f2), {rgb(0x0b948b), rgb(0x655ad6), rgb(0x62931a), rgb(0xa838b8)}};
}

Colour Theme::of(Stall stall) const {
  return std::array{blue, navy, orange, sand, brown, red, neutral, mix(neutral, panel, 0.5F)}[int(stall)];
}

void Theme::apply(float scale) const {
  ImGuiStyle& style = ImGui::GetStyle();
  const float size_in_use = style.FontSizeBase;
  style = ImGuiStyle();
  style.FramePadding = {10, 6};
  style.WindowPadding = {12, 10};
  style.FrameRounding = style.PopupRounding = style.WindowRounding = 6;
  style.WindowBorderSize = 0;
  style.ScrollbarSize = 10;
  style.ScaleAllSizes(scale);
  style.FontSizeBase = size_in_use > 0 ? size_in_use : kTextSize;
  style.FontScaleMain = scale;
  const auto set = [&](Colour colour, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  set(text, {ImGuiCol_Text, ImGuiCol_CheckMark, ImGuiCol_InputTextCursor});
  set(dim, {ImGuiCol_TextDisabled});
  set(panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  set(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
  set(control, {ImGuiCol_Button, ImGuiCol_FrameBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  set(empty,
      {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
  set(accent, {ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive,
               ImGuiCol_TextSelectedBg});
  set(highlight, {ImGuiCol_Header});
  set(IM_COL32(0, 0, 0, 110), {ImGuiCol_ModalWindowDimBg});
}

Fonts Fonts::load() {
  ImGui::GetStyle().FontSizeBase = kTextSize;
  Fonts fonts{};
  load_font(fonts.regular,
            {"Ubuntu-R.ttf", "truetype/ubuntu/Ubuntu-R.ttf", "truetype/dejavu/DejaVuSans.ttf", "TTF/DejaVuSans.ttf"});
  load_font(fonts.bold, {"Ubuntu-B.ttf", "truetype/ubuntu/Ubuntu-B.ttf", "truetype/dejavu/DejaVuSans-Bold.ttf",
                         "TTF/DejaVuSans-Bold.ttf"});
  fonts.has_chinese = load_font(
      fonts.mono, {"SourceCodePro-Regular.ttf", "truetype/dejavu/DejaVuSansMono.ttf", "TTF/DejaVuSansMono.ttf"});
  return fonts;
}

}  // namespace warploom::ui
