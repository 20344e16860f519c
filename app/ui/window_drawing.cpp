// The part of a Window that is the same on a desktop and in a browser.
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <png.h>

#include <vector>

#include "app/ui/kit/opengl.h"
#include "app/ui/window.h"
#include "sim/core/error.h"

namespace warploom::ui {

bool Window::has_input_queued() { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }

void Window::render(const std::function<void()>& build) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
  ImGui::GetCurrentContext()->DimBgRatio = 1;  // a dialog's backdrop would fade in, but an idle window draws no frames
  build();
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

std::string Window::picture(const Rect& area) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto pixels = [&](float length) { return int(length * io.DisplayFramebufferScale.x); };
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = png_uint_32(pixels(area.w)),
                  .height = png_uint_32(pixels(area.h)),
                  .format = PNG_FORMAT_RGB};
  std::vector<png_byte> colours(size_t{4} * image.width * image.height);
  glReadPixels(pixels(area.x), pixels(io.DisplaySize.y - area.bottom()), int(image.width), int(image.height), GL_RGBA,
               GL_UNSIGNED_BYTE, colours.data());
  // WebGL gives no pixels without their alpha, which a picture does not want.
  for (size_t i = 0; i < PNG_IMAGE_SIZE(image); ++i) colours[i] = colours[i + i / 3];
  std::string file(PNG_IMAGE_PNG_SIZE_MAX(image), '\0');
  png_alloc_size_t size = file.size();
  // OpenGL's rows run from the bottom up.
  if (png_image_write_to_memory(&image, file.data(), &size, 0, colours.data(), -int(PNG_IMAGE_ROW_STRIDE(image)),
                                nullptr) == 0) {
    refuse("desktop.no_picture"_id, {{"reason", static_cast<const char*>(image.message)}});
  }
  file.resize(size);
  return file;
}

std::string Window::renderer() {
  return fmt::format("{}, {}", reinterpret_cast<const char*>(glGetString(GL_VERSION)),
                     reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
}

}  // namespace warploom::ui
