#pragma once

#include "app/run/run.h"

namespace warploom::ui {

// "line 12", or with its file if that is a header or the tile compiler's PTX.
inline Message line_name(const app::Side& side, int instruction) {
  const std::string& file = side.kernel()->module->file_of(instruction);
  const int line = side.kernel()->instruction(instruction).source.line;
  return {file == side.code->file ? "text.line"_id : "text.line_of_file"_id, {{"file", file}, {"line", line}}};
}

}  // namespace warploom::ui
