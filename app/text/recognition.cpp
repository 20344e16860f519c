#include "app/text/recognition.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

namespace warploom::app {
namespace {

using Value = Message::Argument::Value;

constexpr size_t kLongestRecognised = 2000;
constexpr int kDeepestPhrase = 8;
constexpr int64_t kStepsInAll = 10'000'000;
constexpr int64_t kStepsForOneText = 500'000;
constexpr int64_t kStepsOfAReading = 100;

// These holes hold the user's own text, whatever it looks like.
constexpr auto kUsersHoles = std::to_array<std::string_view>({"code", "file", "gpu", "kernel", "name", "text"});
// Only in these is a single word one of ours. A buffer may well be called "reads".
constexpr auto kWordHoles =
    std::to_array<std::string_view>({"access", "doing", "end", "is", "other_verb", "stall", "verb"});

std::string_view area_of(std::string_view id) { return id.substr(0, id.find('.')); }

template <typename Number>
std::optional<Value> whole_of(std::string_view text, auto... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional<Value>(number) : std::nullopt;
}

// The number that a hole of this style showed as `text`.
std::optional<Value> number_shown(std::string_view text, std::string_view style) {
  if (style.starts_with('?')) return uint64_t{text == style.substr(1, style.find('|') - 1) ? 1U : 2U};
  if (style.ends_with("#x")) return whole_of<uint64_t>(text.substr(std::min<size_t>(text.size(), 2)), 16);
  const bool has_noun = style.find('|') != std::string_view::npos;
  std::string digits(has_noun ? text.substr(0, text.find(' ')) : text);
  if (!has_noun && (style.ends_with('f') || style.ends_with('g'))) return whole_of<double>(digits);
  if (!style.empty()) std::erase(digits, ',');
  if (digits.size() > 1 && digits[0] == '0') return std::nullopt;
  return digits.starts_with('-') ? whole_of<int64_t>(digits) : whole_of<uint64_t>(digits);
}

}  // namespace

Recogniser::Recogniser(std::initializer_list<MessageId> ids) {
  for (const MessageId id : ids) learn(id.name);
}

Recogniser::Recogniser(const std::vector<std::string_view>& ids) {
  for (const std::string_view id : ids) learn(id);
}

void Recogniser::learn(std::string_view id) {
  Pattern& pattern = patterns_.emplace_back(id, pieces_of(english_catalogue().patterns().at(id)));
  for (const PatternPiece& piece : pattern.pieces)
    pattern.letters += std::ranges::count_if(piece.words, [](unsigned char c) { return std::isalpha(c) != 0; });
}

Message Recogniser::recognise(const std::string& text) {
  if (text.size() > kLongestRecognised) return Message::as_is(text);
  const int64_t allowed = steps_left_ = std::min(kStepsForOneText, kStepsInAll - steps_taken_);
  const std::optional<Reading> reading = read(text, "", 0);
  steps_taken_ += allowed - steps_left_;
  return reading ? std::get<Message>(reading->value) : Message::as_is(text);
}

// `area` is that of the message which the text is a part of. Its own phrases come before others of the same words.
std::optional<Recogniser::Reading> Recogniser::read(std::string_view text, std::string_view area, int depth) {
  steps_left_ -= std::ssize(text);
  if (steps_left_ < 0) return std::nullopt;
  const std::pair key(std::string(text), area);
  if (const auto known = known_.find(key); known != known_.end()) return known->second;
  if (depth > kDeepestPhrase) return std::nullopt;
  const auto merit = [&](const std::optional<Reading>& it) {
    return it ? std::pair(it->letters, area_of(std::get<Message>(it->value).id()) == area) : std::pair(size_t{0}, true);
  };
  std::optional<Reading> best = read_sentences(text, depth);
  for (const Pattern& pattern : patterns_) {
    Attempt attempt{pattern, depth};
    fit(attempt, text);
    if (merit(attempt.best) > merit(best) && std::get<Message>(attempt.best->value).english() == text)
      best = attempt.best;
  }
  if (steps_left_ >= 0) known_[key] = best;
  return best;
}

std::optional<Recogniser::Reading> Recogniser::read_sentences(std::string_view text, int depth) {
  std::optional<Reading> best;
  for (size_t stop = 1; stop + 2 < text.size(); ++stop) {
    if ((text[stop] != '.' && text[stop] != '?') || text[stop + 1] != ' ') continue;
    const std::optional<Reading> first = read(text.substr(0, stop + 1), "", depth + 1);
    const std::optional<Reading> next = first ? read(text.substr(stop + 2), "", depth + 1) : std::nullopt;
    if (first && next && (!best || first->letters + next->letters > best->letters))
      best = {sentences({std::get<Message>(first->value), std::get<Message>(next->value)}),
              first->letters + next->letters};
  }
  return best;
}

// Tries each way of sharing `rest` among the pieces that are left.
void Recogniser::fit(Attempt& attempt, std::string_view rest) {
  const std::vector<PatternPiece>& pieces = attempt.pattern.pieces;
  const size_t next = attempt.fillings.size();
  if (--steps_left_ < 0) return;
  if (next == pieces.size()) {
    const std::optional<Reading> reading = rest.empty() ? read_fillings(attempt) : std::nullopt;
    if (reading && (!attempt.best || reading->letters > attempt.best->letters)) attempt.best = reading;
    return;
  }
  if (!rest.starts_with(pieces[next].words)) return;
  rest.remove_prefix(pieces[next].words.size());
  const auto fill = [&](size_t length) {
    attempt.fillings.push_back(rest.substr(0, length));
    fit(attempt, rest.substr(length));
    attempt.fillings.pop_back();
  };
  if (pieces[next].name.empty()) return fill(0);
  if (next + 1 == pieces.size()) return fill(rest.size());
  for (size_t end = 0; (end = rest.find(pieces[next + 1].words, end)) != std::string_view::npos; ++end) fill(end);
}

std::optional<Recogniser::Reading> Recogniser::read_fillings(const Attempt& attempt) {
  steps_left_ -= kStepsOfAReading;
  std::vector<Message::Argument> arguments;
  size_t letters = attempt.pattern.letters;
  for (size_t i = 0; i < attempt.fillings.size(); ++i) {
    const PatternPiece& hole = attempt.pattern.pieces[i];
    if (hole.name.empty()) continue;
    std::optional<Reading> reading = read_hole(hole, attempt.fillings[i], attempt);
    if (!reading) return std::nullopt;
    letters += reading->letters;
    const auto earlier = std::ranges::find(arguments, hole.name, &Message::Argument::name);
    if (earlier == arguments.end()) {
      arguments.emplace_back(std::string(hole.name), std::move(reading->value));
    } else if (!hole.style.starts_with('?') && hole.style != "^") {
      earlier->value = std::move(reading->value);
    }
  }
  return Reading{Message::from_parts(std::string(attempt.pattern.id), std::move(arguments)), letters};
}

std::optional<Recogniser::Reading> Recogniser::read_hole(const PatternPiece& hole, std::string_view text,
                                                         const Attempt& attempt) {
  if (std::ranges::count(kUsersHoles, hole.name) > 0) return Reading{std::string(text)};
  if (const std::optional<Value> number = number_shown(text, hole.style)) {
    const size_t bar = hole.style.find('|');
    return Reading{*number, bar == std::string_view::npos ? 0 : bar};
  }
  if (!hole.style.empty() && hole.style != "^") return std::nullopt;
  if (text.find(' ') != std::string_view::npos || std::ranges::count(kWordHoles, hole.name) > 0) {
    std::string phrase(text);
    if (hole.style == "^" && !phrase.empty()) phrase[0] = char(std::tolower(static_cast<unsigned char>(phrase[0])));
    if (std::optional<Reading> reading = read(phrase, area_of(attempt.pattern.id), attempt.depth + 1)) return reading;
  }
  return Reading{std::string(text)};
}

}  // namespace warploom::app
