// How far a figure may move from A to B before a script is told.
#pragma once

#include "app/run/changes.h"

namespace warploom::app {

struct ChangeLimit {
  enum class Way : uint8_t { increase, decrease };

  // Reads "cycles=5%" or "shared_bank_conflicts=0". Throws InputError.
  static ChangeLimit parse(Way way, const std::string& text);

  Way way = Way::increase;
  std::string figure;
  double amount = 0;
  bool is_percentage = false;
};

struct JudgedLimit {
  std::string figure;
  bool holds = true;
  Message words;
};

// Throws InputError if either side lacks the figure, so that a misspelt limit cannot pass.
JudgedLimit judge(const ChangeLimit& limit, const Changes& changes);

}  // namespace warploom::app
