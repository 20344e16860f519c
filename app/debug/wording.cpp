#include "app/debug/wording.h"

namespace warploom::debug {

Message describe_value(const Datum& value) {
  return value.is(Datum::Kind::absent) ? value.why : Message::as_is(value.text);
}

Message describe_writing(const Writing& writing, const LaunchShape& shape, const std::string& own_file) {
  Message where = is_same_file(writing.file, own_file)
                      ? Message("why.line"_id, {{"line", writing.line}})
                      : Message::as_is(fmt::format("{}:{}", writing.file, writing.line));
  if (writing.round > 0) where = {"why.in_round"_id, {{"where", where}, {"round", writing.round}}};
  if (writing.thread >= 0)
    where = {"why.by_thread"_id, {{"where", where}, {"thread", shape.block.name_of(writing.thread)}}};
  if (writing.thread >= 0 && shape.grid.volume() == 1) return where;
  return {"why.in_block"_id, {{"where", where}, {"block", shape.grid.name_of(writing.block)}}};
}

Message describe_start(const History& history) {
  switch (history.start) {
    case History::Start::input: return "why.input"_id;
    case History::Start::unwritten: return "why.unwritten"_id;
    case History::Start::unseen: return "absent.not_set_here"_id;
    default: return "why.unexplored"_id;
  }
}

Message describe_sources(const Writing& writing) {
  if (writing.has_unfollowed) return "why.unfollowed"_id;
  return writing.from.empty() && writing.thread >= 0 ? "why.no_reads"_id : Message();
}

}  // namespace warploom::debug
