// From English back to the message that made it, for text that a file kept without its id.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/catalogue.h"

namespace warploom::app {

class Recogniser {
 public:
  // It knows the messages with these ids. Where two have the same words, the earlier is taken.
  Recogniser(std::initializer_list<MessageId> ids);
  explicit Recogniser(const std::vector<std::string_view>& ids);

  // The result's English is always `text`. What is not recognised stays as it is in every language.
  // Work is bounded, for each text and in all, and text past those bounds also stays as it is.
  Message recognise(const std::string& text);

 private:
  struct Pattern {
    std::string_view id;
    std::vector<PatternPiece> pieces;
    size_t letters = 0;  // in its own words
  };
  // One way to read some text. The best is the one that takes the most letters for our own words.
  struct Reading {
    Message::Argument::Value value;
    size_t letters = 0;
  };
  struct Attempt {
    const Pattern& pattern;
    int depth = 0;
    std::vector<std::string_view> fillings;  // of its first holes
    std::optional<Reading> best;
  };

  void learn(std::string_view id);
  std::optional<Reading> read(std::string_view text, std::string_view area, int depth);
  std::optional<Reading> read_sentences(std::string_view text, int depth);
  void fit(Attempt& attempt, std::string_view rest);
  std::optional<Reading> read_fillings(const Attempt& attempt);
  std::optional<Reading> read_hole(const PatternPiece& hole, std::string_view text, const Attempt& attempt);

  std::vector<Pattern> patterns_;
  std::map<std::pair<std::string, std::string_view>, std::optional<Reading>> known_;  // by text and area
  int64_t steps_taken_ = 0;
  int64_t steps_left_ = 0;  // for the present text
};

}  // namespace warploom::app
