// The characters that our own fonts lack, Chinese above all.
#pragma once

namespace warploom::ui {

// Adds them to the font that was loaded last. Returns false if the machine has none.
bool add_spare_font();

}  // namespace warploom::ui
