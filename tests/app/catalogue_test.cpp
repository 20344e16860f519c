// Holds the catalogues to each other, and to the ids that the sources use. docs/translating.md gives the rules.
#include "sim/core/catalogue.h"

#include <fmt/ranges.h>

#include <map>
#include <set>

#include "app/installed/installed.h"
#include "app/scenario/table.h"
#include "app/text/language.h"
#include "sim/core/text.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using Complaints = std::vector<std::string>;
using HoleNames = std::set<std::string>;
using PatternsById = std::map<std::string, std::string>;
using TextsByFile = std::map<std::string, std::string>;

struct IdUse {
  std::string place;
  std::string id;
  std::optional<HoleNames> arguments;  // if they stand beside it
};

TextsByFile project_files(const std::string& folder, const std::set<std::string>& endings) {
  TextsByFile texts;
  const os::Path root = in_tests("..");
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder)) {
    if (endings.contains(entry.path().extension().string()))
      texts[entry.path().lexically_relative(root).string()] = os::read_file(entry.path(), 1 << 20);
  }
  return texts;
}

// The place of the quote that closes the literal which opens at `at`.
size_t end_of_literal(std::string_view code, size_t at) {
  const char quote = code[at];
  for (++at; at < code.size() && code[at] != quote; ++at) at += code[at] == '\\';
  return at;
}

// From what follows an id, as in `, {{"line", 3}})`, or in ` : "other.id"_id, {{"line", 3}})`.
std::optional<HoleNames> arguments_after(std::string_view code) {
  const size_t comma = code.find_first_of(",;(){}");
  if (comma == std::string_view::npos || code[comma] != ',') return std::nullopt;
  code.remove_prefix(std::min(code.find_first_not_of(", \n", comma), code.size()));
  if (!code.starts_with("{{\"")) return std::nullopt;
  HoleNames names;
  for (size_t at = 1, depth = 1; depth > 0 && at < code.size(); ++at) {
    depth += int(code[at] == '{' || code[at] == '(') - int(code[at] == '}' || code[at] == ')');
    if (code[at] != '"' && !(code[at] == '\'' && code.substr(at + 2).starts_with('\''))) continue;
    const size_t end = end_of_literal(code, at);
    if (depth == 2 && code[at - 1] == '{') names.emplace(code.substr(at + 1, end - at - 1));
    at = end;
  }
  return names;
}

// With Message::with: by this file, or by the helpers that many files share.
HoleNames added_later(std::string_view code) {
  constexpr std::string_view kCall = ".with({\"";
  HoleNames names{"thread", "verb", "block", "lane", "element", "key"};
  for (size_t at = code.find(kCall); at != std::string_view::npos; at = code.find(kCall, at)) {
    at += kCall.size();
    names.emplace(code.substr(at, code.find('"', at) - at));
  }
  return names;
}

std::vector<IdUse> ids_used_in(const TextsByFile& sources) {
  constexpr std::string_view kSuffix = "\"_id";
  std::vector<IdUse> uses;
  for (const auto& [file, text] : sources) {
    const std::string_view code = text;
    for (size_t end = code.find(kSuffix); end != std::string_view::npos; end = code.find(kSuffix, end + 1)) {
      const size_t start = code.rfind('"', end - 1) + 1;
      if (start == end || trimmed(code.substr(code.rfind('\n', end) + 1)).starts_with("//")) continue;
      std::optional<HoleNames> arguments = arguments_after(code.substr(end + kSuffix.size()));
      if (arguments) arguments->merge(added_later(code));
      uses.push_back({fmt::format("{}:{}", file, std::ranges::count(code.substr(0, end), '\n') + 1),
                      std::string(code.substr(start, end - start)), arguments});
    }
  }
  return uses;
}

PatternsById read_patterns(const TextsByFile& files, Complaints& complaints) {
  PatternsById patterns;
  const auto add = [&](const std::string& file, const std::string& id, const toml::node& words) {
    if (!words.is_string()) complaints.push_back(fmt::format("{}: {} is not `area.name = \"words\"`", file, id));
    if (!patterns.emplace(id, words.value_or(std::string())).second)
      complaints.push_back(fmt::format("{}: {} is in another file too", file, id));
  };
  for (const auto& [file, text] : files) {
    try {
      for (const auto& [area, names] : app::parse_toml(file, text)) {
        if (!names.is_table()) complaints.push_back(fmt::format("{}: {} has no area", file, area.str()));
        if (!names.is_table()) continue;
        for (const auto& [name, words] : *names.as_table())
          add(file, fmt::format("{}.{}", area.str(), name.str()), words);
      }
    } catch (const InputError&) {
      complaints.push_back(file + " is not TOML, or has an id twice");
    }
  }
  return patterns;
}

// A hole such as {count:?is|are} shows no argument, and a language with no plurals does without it.
HoleNames holes_of(std::string_view pattern, bool only_shown) {
  HoleNames names;
  for (const PatternPiece& piece : pieces_of(pattern)) {
    if (!piece.name.empty() && !(only_shown && piece.style.starts_with('?'))) names.emplace(piece.name);
  }
  return names;
}

bool is_well_formed(std::string_view pattern) try {
  const Catalogue catalogue(std::vector<Catalogue::Patterns::value_type>{{"a.b", pattern}});
  for (const PatternPiece& piece : pieces_of(pattern)) {
    const size_t brace = piece.words.find_first_of("{}");
    const size_t next = piece.words.data() + brace + 1 - pattern.data();
    if (brace != std::string_view::npos && !pattern.substr(next).starts_with(piece.words[brace])) return false;
    if (piece.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string_view::npos) return false;
    if (piece.name.empty() && piece.name.data() != nullptr) return false;
    if (std::ranges::count(piece.style, '|') > 1) return false;
    for (const Message::Argument::Value& number : {Message::Argument::Value(int64_t{-2}), {uint64_t{2}}, {2.5}})
      catalogue.words_for(Message::from_parts("a.b", {{std::string(piece.name), number}}));
  }
  return true;
} catch (const fmt::format_error&) {
  return false;
}

void check_use(const IdUse& use, const std::string& code, const PatternsById& patterns, Complaints& complaints) {
  if (!patterns.contains(use.id)) return complaints.push_back(fmt::format("{}: {} lacks {}", use.place, code, use.id));
  for (const std::string& hole : holes_of(patterns.at(use.id), false)) {
    if (use.arguments && !use.arguments->contains(hole))
      complaints.push_back(fmt::format("{}: nothing fills {{{}}} of {} in {}", use.place, hole, use.id, code));
  }
}

Complaints complaints_about(const TextsByFile& sources, const std::map<std::string, TextsByFile>& languages) {
  Complaints complaints;
  std::map<std::string, PatternsById> catalogues;
  for (const auto& [code, files] : languages) catalogues[code] = read_patterns(files, complaints);
  const std::vector<IdUse> uses = ids_used_in(sources);
  std::set<std::string> used;
  for (const IdUse& use : uses) used.insert(use.id);
  const PatternsById& english = catalogues.at("en");
  for (const auto& [code, patterns] : catalogues) {
    for (const IdUse& use : uses) check_use(use, code, patterns, complaints);
    for (const auto& [id, pattern] : patterns) {
      if (!used.contains(id) && !(id.starts_with("released.") && english.contains(id)))
        complaints.push_back(fmt::format("{}: no source uses {}", code, id));
      if (!is_well_formed(pattern)) complaints.push_back(fmt::format("{}: {} has a bad hole", code, id));
      if (english.contains(id) && holes_of(pattern, true) != holes_of(english.at(id), true))
        complaints.push_back(fmt::format("{}: {} has other holes than in English", code, id));
    }
    for (const auto& [id, pattern] : english) {
      if (id.starts_with("released.") && !used.contains(id) && !patterns.contains(id))
        complaints.push_back(fmt::format("{} lacks {}", code, id));
    }
  }
  return complaints;
}

std::map<std::string, TextsByFile> language_files() {
  std::map<std::string, TextsByFile> languages;
  for (const auto& [file, text] : project_files("assets/languages", {".toml"})) {
    if (const std::string code = os::Path(file).parent_path().filename().string(); code != "languages")
      languages[code][file] = text;
  }
  return languages;
}

}  // namespace

TEST_CASE("Catalogues: every language has every id that is used, and no other") {
  TextsByFile sources;
  for (const char* folder : {"app", "gpu", "sim"}) sources.merge(project_files(folder, {".cpp", ".h"}));
  // A profile has English where a source would have an id.
  for (const auto& [file, text] : project_files("assets/gpus", {".toml"}))
    sources[file] = fmt::format("\"{}\"_id", app::standing_of(app::load_profile(os::Path(file).stem().string())).id());
  const Complaints complaints = complaints_about(sources, language_files());
  INFO(fmt::format("{}", fmt::join(complaints, "\n")));
  CHECK(complaints.empty());
}

TEST_CASE("Catalogues: the program has each language's words as its files have them") {
  const std::map<std::string, TextsByFile> languages = language_files();
  REQUIRE(languages.size() >= 2);
  for (const auto& [code, files] : languages) {
    const Catalogue::Patterns& built = app::catalogue_of(app::choose_language(code)).patterns();
    Complaints differing;
    for (const auto& [id, pattern] : read_patterns(files, differing)) {
      if (!built.contains(id) || built.at(id) != pattern) differing.push_back(id);
    }
    CAPTURE(code);
    CHECK_THAT(differing, IsEmpty());
  }
}

TEST_CASE("Catalogues: each kind of mistake is caught") {
  const auto complaints = [](const std::string& source, const std::string& english, const std::string& chinese,
                             const std::string& more_chinese = "") {
    const Complaints all = complaints_about(
        {{"a.cpp", source}}, {{"en", {{"en.toml", english}}}, {"zh", {{"1.toml", chinese}, {"2.toml", more_chinese}}}});
    return fmt::format("{}", fmt::join(all, "; "));
  };
  const std::string use = R"(say(ok ? "a.b"_id : "a.b"_id, {{"c", '"'}, {"n", f({"m", "}"})}}); )";
  const std::string good = "a.b = '{n} {{'\n";
  CHECK(complaints(use + "\n // \"c.d\"_id", "a.b = '{n:x|y} {c:?is|are}'\nreleased.a = ''", good + "released.a = ''")
            .empty());
  CHECK(complaints("\n\"a.b\"_id", good, "") == "a.cpp:2: zh lacks a.b");
  CHECK(complaints(use, good + "released.a = ''", good) == "zh lacks released.a");
  CHECK(complaints(use, good, good + "a.c = ''") == "zh: no source uses a.c");
  CHECK(complaints(use, good, good, good) == "2.toml: a.b is in another file too");
  CHECK(complaints(use, good, good, good + good) == "2.toml is not TOML, or has an id twice");
  CHECK(complaints(use, good, good, "a = ''") == "2.toml: a has no area");
  CHECK_THAT(complaints(use, good, good, "a.c.d = ''"), ContainsSubstring("a.c is not `area.name"));
  CHECK(complaints(use, good, "a.b = '{c}'") == "zh: a.b has other holes than in English");
  CHECK_THAT(complaints(use, "a.b = '{m}'", "a.b = '{m}'"), ContainsSubstring("a.cpp:1: nothing fills {m} of a.b"));
  CHECK(complaints(use + R"(it.with({"m", 1}))", "a.b = '{m}'", "a.b = '{m}'").empty());
  for (const char* bad : {"{n:warps}", "{n:.2}", "{n:a|b|c}", "{n} {", "{n} } x", "{n} {}"})
    CHECK(complaints(use, good, fmt::format("a.b = '{}'", bad)) == "zh: a.b has a bad hole");
}

}  // namespace warploom::test
