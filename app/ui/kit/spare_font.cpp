#include "app/ui/kit/spare_font.h"

#include <imgui.h>

#include "app/installed/fonts.h"

namespace warploom::ui {

bool add_spare_font() {
  constexpr int kSimplifiedInNoto = 2;
  const std::optional<os::Path> chinese =
      app::find_font({"opentype/noto/NotoSansCJK-Regular.ttc", "noto-cjk/NotoSansCJK-Regular.ttc",
                      "google-noto-sans-cjk-fonts/NotoSansCJK-Regular.ttc", "truetype/wqy/wqy-microhei.ttc",
                      "truetype/droid/DroidSansFallbackFull.ttf", "msyh.ttc", "simsun.ttc"});
  if (!chinese) return false;
  const bool is_noto = chinese->stem().string().starts_with("Noto");
  ImFontConfig merged;
  merged.MergeMode = true;
  merged.FontNo = is_noto ? kSimplifiedInNoto : 0;
  // A size counts from ascender to descender, which these fonts set far apart.
  merged.ExtraSizeScale = is_noto ? 1.3F : 1.15F;
  ImGui::GetIO().Fonts->AddFontFromFileTTF(chinese->string().c_str(), 0, &merged);
  return true;
}

}  // namespace warploom::ui
