// The words for a History, which the terminal and the window share.
#pragma once

#include "app/debug/history.h"

namespace warploom::debug {

Message describe_value(const Datum& value);
// "line 10, round 2, thread 5 of block 0". A line of another file than `own_file` has that file's name too.
Message describe_writing(const Writing& writing, const LaunchShape& shape, const std::string& own_file);
// Of one that has no writes to show.
Message describe_start(const History& history);
// What there is to say of its sources beyond listing them; often nothing.
Message describe_sources(const Writing& writing);

}  // namespace warploom::debug
