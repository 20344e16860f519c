// What Warploom says to people is an id with named arguments. It becomes a sentence only when it is shown, in the
// words of one language's catalogue:
//
//   Message("ptx.expected"_id, {{"wanted", "';'"}, {"found", word}})
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace warploom {

class Catalogue;

struct MessageId {
  const char* name = "";
};

// Always write an id out in full this way. A test finds each one in the sources, and holds the catalogues to them.
consteval MessageId operator""_id(const char* name, size_t /*length*/) { return {name}; }

class Message {
 public:
  // An argument as a caller gives it. It lasts only for the call.
  struct Given {
    template <std::integral Integer>
    Given(const char* named, Integer number)
        : name(named), value(std::conditional_t<std::is_signed_v<Integer>, int64_t, uint64_t>(number)) {}
    Given(const char* named, double number) : name(named), value(number) {}
    Given(const char* named, std::string_view text) : name(named), value(text) {}  // never translated
    Given(const char* named, MessageId id) : name(named), value(id) {}
    Given(const char* named, const Message& message) : name(named), value(&message) {}

    const char* name;
    std::variant<int64_t, uint64_t, double, std::string_view, MessageId, const Message*> value;
  };
  struct Argument;

  Message() = default;  // says nothing
  Message(MessageId id, std::initializer_list<Given> arguments = {});
  // For one that was saved or sent. Its id and arguments need not be a catalogue's.
  static Message from_parts(std::string id, std::vector<Argument> arguments);
  // A user's or a compiler's own words, which are the same in every language.
  static Message as_is(std::string_view text);

  bool empty() const { return parts_ == nullptr; }
  std::string_view id() const;
  std::span<const Argument> arguments() const;

  // The same with one more argument.
  Message with(const Given& argument) const;

  std::string in(const Catalogue& catalogue) const;
  std::string english() const;

  bool operator==(const Message& other) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

struct Message::Argument {
  using Value = std::variant<int64_t, uint64_t, double, std::string, Message>;

  std::string name;
  Value value;

  bool operator==(const Argument&) const = default;
};

// Puts each after the last, as a pattern with the holes {first} and {next} says. Empty ones are left out.
Message joined(MessageId pattern, std::span<const Message> messages);
Message sentences(std::initializer_list<Message> messages);

}  // namespace warploom
