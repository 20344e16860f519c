// Linked into a program that is to run on a real GPU. It has CUPTI, NVIDIA's library for profilers, note the time of
// each call and of each piece of the device's work, and passes the notes on to Warploom.
#include <cupti.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "app/native/protocol.h"
#include "app/native/sighting.h"

namespace warploom::runtime::watch {
namespace {

using Kind = Sighting::Kind;

constexpr size_t kBufferBytes = 8 << 20;

pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

void tell(Sighting sighting, const char* name = "") {
  sighting.name_bytes = uint32_t(std::strlen(name));
  ::pthread_mutex_lock(&turn);
  ::send(kChannel, &sighting, sizeof(sighting), MSG_NOSIGNAL);
  ::send(kChannel, name, sighting.name_bytes, MSG_NOSIGNAL);
  ::pthread_mutex_unlock(&turn);
}

void tell_last() {
  tell({Kind::last});
  char answer = 0;
  ::recv(kChannel, &answer, 1, 0);
}

void require(CUptiResult result) {
  if (result == CUPTI_SUCCESS) return;
  const char* why = "";
  cuptiGetResultString(result, &why);
  tell({Kind::failure}, why);
  tell_last();
  ::_exit(EXIT_FAILURE);
}

Sighting of_work(Kind kind, const auto& note) {
  return {kind, note.correlationId, note.start, note.end, 0, note.deviceId, note.streamId};
}

void tell_of(const CUpti_ActivityAPI& note) {
  const char* name = "";
  cuptiGetCallbackName(CUPTI_CB_DOMAIN_RUNTIME_API, note.cbid, &name);
  tell({Kind::call, note.correlationId, note.start, note.end, int32_t(note.returnValue)}, name);
}

void tell_of(const CUpti_ActivityKernel10& note) {
  Sighting it = of_work(Kind::kernel, note);
  it.bytes = note.dynamicSharedMemory;
  it.grid = {note.gridX, note.gridY, note.gridZ};
  it.block = {note.blockX, note.blockY, note.blockZ};
  tell(it, note.name == nullptr ? "" : note.name);
}

void tell_of_copy(Kind kind, const auto& note) {
  const auto is = [&](auto... ways) { return ((note.copyKind == ways) || ...); };
  Sighting it = of_work(kind, note);
  it.bytes = note.bytes;
  it.is_from_host =
      is(CUPTI_ACTIVITY_MEMCPY_KIND_HTOD, CUPTI_ACTIVITY_MEMCPY_KIND_HTOA, CUPTI_ACTIVITY_MEMCPY_KIND_HTOH);
  it.is_to_host = is(CUPTI_ACTIVITY_MEMCPY_KIND_DTOH, CUPTI_ACTIVITY_MEMCPY_KIND_ATOH, CUPTI_ACTIVITY_MEMCPY_KIND_HTOH);
  tell(it);
}

void tell_of(const CUpti_ActivityMemset4& note) {
  Sighting it = of_work(Kind::fill, note);
  it.bytes = note.bytes;
  tell(it);
}

// Later versions of each kind of note only add to its end.
void tell_of_any(const CUpti_Activity* note) {
  switch (note->kind) {
    case CUPTI_ACTIVITY_KIND_RUNTIME: return tell_of(*reinterpret_cast<const CUpti_ActivityAPI*>(note));
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: return tell_of(*reinterpret_cast<const CUpti_ActivityKernel10*>(note));
    case CUPTI_ACTIVITY_KIND_MEMSET: return tell_of(*reinterpret_cast<const CUpti_ActivityMemset4*>(note));
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return tell_of_copy(Kind::copy, *reinterpret_cast<const CUpti_ActivityMemcpy6*>(note));
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return tell_of_copy(Kind::peer_copy, *reinterpret_cast<const CUpti_ActivityMemcpyPtoP4*>(note));
    default: return;
  }
}

void lend_buffer(uint8_t** buffer, size_t* bytes, size_t* most_notes) {
  *buffer = static_cast<uint8_t*>(std::malloc(kBufferBytes));
  *bytes = kBufferBytes;
  *most_notes = 0;
}

void empty_buffer(CUcontext /*context*/, uint32_t /*stream*/, uint8_t* buffer, size_t /*bytes*/, size_t used) {
  for (CUpti_Activity* note = nullptr; cuptiActivityGetNextRecord(buffer, used, &note) == CUPTI_SUCCESS;)
    tell_of_any(note);
  std::free(buffer);
}

void finish() {
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  tell_last();
}

// What is registered to run at exit runs in reverse order, so from here it comes before CUDA takes itself down.
void on_context(void* /*ours*/, CUpti_CallbackDomain /*domain*/, CUpti_CallbackId /*id*/, const void* /*details*/) {
  Sighting ready{Kind::ready};
  cuptiGetTimestamp(&ready.end);
  tell(ready);
  std::atexit(finish);
}

[[gnu::constructor(101)]] void start() {
  ::fcntl(kChannel, F_SETFD, FD_CLOEXEC);
  CUpti_SubscriberHandle subscriber = nullptr;
  require(cuptiSubscribe(&subscriber, on_context, nullptr));
  require(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED));
  require(cuptiActivityRegisterCallbacks(lend_buffer, empty_buffer));
  for (const CUpti_ActivityKind kind :
       {CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
        CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET})
    require(cuptiActivityEnable(kind));
  std::atexit(finish);
}

}  // namespace
}  // namespace warploom::runtime::watch

// See warploom_lacking.h. This is a function of a library that the user's toolkit does not have.
extern "C" void warploom_lacks(const char* name) {
  std::fprintf(stderr, "warploom: the program calls %s, but its library was not linked\n", name);
  std::exit(EXIT_FAILURE);
}
