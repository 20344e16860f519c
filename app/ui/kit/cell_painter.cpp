#include "app/ui/kit/cell_painter.h"

#include <cmath>

#include "app/ui/kit/opengl.h"
#include "sim/core/error.h"
#include "sim/core/give_way.h"
#include "sim/os/files.h"
#include "sim/os/surroundings.h"

namespace warploom::ui {
namespace {

constexpr int kTextureWidth = 1024;
constexpr const char* kShaderVersion =
    kIsInBrowser ? "#version 300 es\nprecision highp float;\nprecision highp int;\n" : "#version 330 core\n";

void attach_shader(GLuint program, GLenum kind, const char* file) {
  const std::string source = kShaderVersion + os::read_file(os::data_folder() / "shaders" / file, 1 << 20);
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(kind);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 1024> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  if (compiled == 0) refuse("desktop.bad_shader"_id, {{"file", file}, {"log", log.data()}});
  glAttachShader(program, shader);
}

}  // namespace

CellPainter::CellPainter() : program_(glCreateProgram()) {
  attach_shader(program_, GL_VERTEX_SHADER, "cells.vert");
  attach_shader(program_, GL_FRAGMENT_SHADER, "cells.frag");
  glLinkProgram(program_);
  glGenTextures(1, &texture_);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

void CellPainter::begin_frame() {
  maps_.clear();
  colours_.clear();
}

std::span<Colour> CellPainter::add(const Rect& area, int columns, int rows) {
  const size_t first = colours_.size();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddCallback(draw, &maps_.emplace_back(this, area, columns, rows, int(first)));
  list.AddCallback(ImGui::GetPlatformIO().DrawCallback_ResetRenderState, nullptr);
  colours_.resize(first + size_t(columns) * rows);
  return std::span(colours_).subspan(first);
}

void CellPainter::upload() {
  colours_.resize(round_up(colours_.size() + 1, kTextureWidth));
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, kTextureWidth, int(colours_.size() / kTextureWidth), 0, GL_RGBA,
               GL_UNSIGNED_BYTE, colours_.data());
}

void CellPainter::draw(const ImDrawList* /*list*/, const ImDrawCmd* command) {
  const Map& map = *static_cast<const Map*>(command->UserCallbackData);
  const ImDrawData& frame = *ImGui::GetDrawData();
  const auto pixels = [scale = frame.FramebufferScale.x](float length) { return std::round(length * scale); };
  const auto uniform = [&](const char* name) { return glGetUniformLocation(map.painter->program_, name); };
  const ImVec4 clip = command->ClipRect;
  if (clip.z <= clip.x || clip.w <= clip.y) return;
  glScissor(int(pixels(clip.x)), int(pixels(frame.DisplaySize.y - clip.w)), int(pixels(clip.z - clip.x)),
            int(pixels(clip.w - clip.y)));
  glUseProgram(map.painter->program_);
  glBindTexture(GL_TEXTURE_2D, map.painter->texture_);
  glUniform4f(uniform("rectangle"), pixels(map.area.x), pixels(map.area.y), pixels(map.area.w), pixels(map.area.h));
  glUniform2f(uniform("screen"), pixels(frame.DisplaySize.x), pixels(frame.DisplaySize.y));
  glUniform2i(uniform("counts"), map.columns, map.rows);
  glUniform1i(uniform("first"), map.first);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace warploom::ui
