// A page has threads only if its host sends special headers, which course sites do not. So each Sideline is a stack of
// its own on the page's thread, which WebAssembly's promise integration can put to sleep and wake.
// A browser that lacks that does each piece of work in one go.
#include <cstdlib>
#include <exception>
#include <utility>

#include "sim/core/give_way.h"
#include "sim/os/browser.h"
#include "sim/os/sideline.h"

namespace warploom::os {

// NOLINTBEGIN(misc-use-internal-linkage): browser.js shares them
struct RawRequest {
  const char* address;
  const char* type;
  const char* posted;
  size_t posted_bytes;
};

struct RawAnswer {
  int status;
  char* body;  // from malloc()
  size_t bytes;
};
// NOLINTEND(misc-use-internal-linkage)

// In browser.js
extern "C" {
bool js_can_sleep();
double js_milliseconds();
void js_start_sideline(void (*run)(void*), void* argument);
void js_sleep(int milliseconds);
void js_fetch_asleep(const RawRequest* request, RawAnswer* answer);
void js_fetch_awake(const RawRequest* request, RawAnswer* answer);
}

namespace {

constexpr double kMillisecondsInATurn = 10;

std::optional<double> turn_began;  // while a Sideline that can sleep is at work

// All stacks share the list of exceptions that are being handled, so none may sleep with one on it.
bool may_sleep() { return turn_began && std::uncaught_exceptions() == 0 && !std::current_exception(); }

void asleep(const auto& wait) {
  turn_began.reset();
  wait();
  turn_began = js_milliseconds();
}

}  // namespace

struct Sideline::State {
  static void serve(void* self) {
    const std::shared_ptr<State> state = static_cast<State*>(self)->while_serving;
    if (js_can_sleep()) turn_began = js_milliseconds();
    while (const std::function<void()> work = std::exchange(state->next, nullptr)) work();
    turn_began.reset();
    state->while_serving = nullptr;
  }

  std::function<void()> next;
  std::shared_ptr<State> while_serving;  // itself
};

Sideline::Sideline() : state_(std::make_shared<State>()) {}

Sideline::~Sideline() = default;

void Sideline::do_next(std::function<void()> work) {
  state_->next = std::move(work);
  if (state_->next && !std::exchange(state_->while_serving, state_)) js_start_sideline(State::serve, state_.get());
}

void rest(std::chrono::milliseconds time) {
  if (may_sleep()) asleep([&] { js_sleep(int(time.count())); });
}

WebAnswer fetch(const WebRequest& request) {
  const RawRequest raw{request.address.c_str(), request.type.c_str(), request.posted ? request.posted->data() : nullptr,
                       request.posted ? request.posted->size() : 0};
  RawAnswer answer{};
  may_sleep() ? asleep([&] { js_fetch_asleep(&raw, &answer); }) : js_fetch_awake(&raw, &answer);
  const std::unique_ptr<char, decltype(&std::free)> body(answer.body, std::free);
  return {answer.status, std::string(body.get(), answer.bytes)};
}

}  // namespace warploom::os

void warploom::give_way() {
  if (os::turn_began && os::js_milliseconds() - *os::turn_began > os::kMillisecondsInATurn) os::rest({});
}
