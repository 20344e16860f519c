#include "sim/os/process.h"

#include <windows.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cwchar>
#include <functional>

#include "sim/core/text.h"
#include "sim/os/surroundings.h"
#include "sim/os/win32.h"

namespace warploom::os {
namespace {

constexpr DWORD kChunk = 1 << 16;
constexpr DWORD kMostErrorBytes = 1 << 20;
constexpr size_t kMostOutputBytes = size_t{1} << 30;
constexpr DWORD kNotRun = 127;

// A program gets one line, which its C library splits again. Backslashes are special only before a quote.
std::wstring command_line_of(const std::vector<std::string>& command) {
  std::string line;
  for (const std::string& word : command) {
    line += line.empty() ? "\"" : " \"";
    size_t backslashes = 0;
    for (const char letter : word) {
      if (letter == '"') line.append(backslashes + 1, '\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += letter;
    }
    line.append(backslashes, '\\') += '"';
  }
  return wide(line);
}

// Entries follow one another, each with a zero after it. Their names may be in either case.
std::wstring environment_for(const Process::Options& options) {
  std::vector<std::string> changes = options.environment;
  if (!options.library_folder.empty())
    changes.push_back(fmt::format("PATH={};{}", options.library_folder.string(), environment("PATH").value_or("")));
  const auto name_in = [](const std::string& entry) { return lower_case(entry.substr(0, entry.find('='))); };
  const std::unique_ptr<wchar_t, decltype(&::FreeEnvironmentStringsW)> ours(::GetEnvironmentStringsW(),
                                                                            ::FreeEnvironmentStringsW);
  std::wstring block;
  for (const wchar_t* entry = ours.get(); *entry != L'\0'; entry += std::wcslen(entry) + 1) {
    if (std::ranges::count(changes, name_in(narrow(entry)), name_in) == 0) block.append(entry) += L'\0';
  }
  for (const std::string& change : changes) {
    if (change.find('=') != std::string::npos) block.append(wide(change)) += L'\0';
  }
  return block;
}

// Windows would try the current folder before the PATH, and that may hold a stranger's files.
Path find_program(const Path& name) {
  Path file = name.has_extension() ? name : Path(name) += ".exe";
  if (file.has_parent_path()) return file;
  for (const Path& folder : search_path()) {
    if (std::error_code ignored; is_regular_file(folder / file, ignored)) return folder / file;
  }
  return program_folder() / file;
}

Handle open_for_child(const std::wstring& name, DWORD access, DWORD creation, DWORD flags) {
  SECURITY_ATTRIBUTES inherited{sizeof(SECURITY_ATTRIBUTES), nullptr, TRUE};
  return Handle(::CreateFileW(name.c_str(), access, 0, &inherited, creation, flags, nullptr));
}

// Only a pipe with a name can be waited on for a limited time. The first end is ours.
std::array<Handle, 2> pipe_for(DWORD direction) {
  static std::atomic<int> serial = 0;
  const std::wstring name = wide(fmt::format(R"(\\.\pipe\warploom-{}-{})", ::GetCurrentProcessId(), ++serial));
  Handle ours(::CreateNamedPipeW(name.c_str(), direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                 PIPE_REJECT_REMOTE_CLIENTS, 1, kChunk, kChunk, 0, nullptr));
  const DWORD access = direction == PIPE_ACCESS_INBOUND ? GENERIC_WRITE | FILE_READ_ATTRIBUTES : GENERIC_READ;
  Handle childs = ours ? open_for_child(name, access, OPEN_EXISTING, 0) : Handle();
  if (!childs) refuse("system.no_process"_id, {{"reason", last_reason()}});
  return {std::move(ours), std::move(childs)};
}

// All the processes in a job end when its handle is closed, as it is however we end.
Handle make_job(uint64_t memory_bytes) {
  Handle job(::CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                            JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION |
                                            (memory_bytes != 0 ? JOB_OBJECT_LIMIT_PROCESS_MEMORY : 0);
  limits.ProcessMemoryLimit = memory_bytes;
  ::SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof(limits));
  return job;
}

// Null if it cannot be started. It inherits its own streams, and not those that another thread is making for a child.
Handle start(const std::vector<std::string>& command, const Process::Options& options, std::array<HANDLE, 3> streams,
             const Handle& job) {
  SIZE_T size = 0;
  ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::byte> room(size);
  STARTUPINFOEXW startup{{.cb = sizeof(STARTUPINFOEXW),
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = streams[0],
                          .hStdOutput = streams[1],
                          .hStdError = streams[2]},
                         reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room.data())};
  ::InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
  ::UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                              static_cast<void*>(streams.data()), sizeof(streams), nullptr, nullptr);
  constexpr DWORD kFlags =
      CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
  PROCESS_INFORMATION started{};
  ::CreateProcessW(find_program(command.front()).c_str(), command_line_of(command).data(), nullptr, nullptr, TRUE,
                   kFlags, environment_for(options).data(), options.folder.empty() ? nullptr : options.folder.c_str(),
                   &startup.StartupInfo, &started);
  ::DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (const Handle thread(started.hThread); thread) {
    ::AssignProcessToJobObject(job.get(), started.hProcess);
    ::ResumeThread(thread.get());
  }
  return Handle(started.hProcess);
}

double cpu_seconds_of(const Handle& process) {
  std::array<FILETIME, 4> times{};  // its start and end, and then its time in the kernel and outside
  ::GetProcessTimes(process.get(), times.data(), &times[1], &times[2], &times[3]);
  const auto seconds = [](FILETIME time) { return 1e-7 * (0x1p32 * time.dwHighDateTime + time.dwLowDateTime); };
  return seconds(times[2]) + seconds(times[3]);
}

}  // namespace

struct Process::Child {
  // Throws if its time is up first.
  void await(const Handle& event) const;
  // Waits for the read or write that `begin` starts. Returns how many bytes it moved, or nothing at the pipe's end.
  std::optional<DWORD> transfer(const Handle& pipe, const std::function<BOOL(OVERLAPPED*)>& begin) const;
  bool read_some(std::string& into, size_t most) const;

  ScratchFolder scratch;
  Handle errors;  // a file, so that it never has to wait for us to read them
  Handle input;
  Handle output;
  Handle job;
  Handle process;
  std::string name;
  const Progress* progress = nullptr;
  double cpu_seconds = 0;
  std::chrono::steady_clock::time_point deadline;
};

void Process::Child::await(const Handle& event) const {
  constexpr DWORD kMillisecondsBetweenLooks = 20;
  while (::WaitForSingleObject(event.get(), kMillisecondsBetweenLooks) == WAIT_TIMEOUT) {
    if (progress != nullptr) progress->stop_if_cancelled();
    if (cpu_seconds > 0 && cpu_seconds_of(process) > cpu_seconds)
      throw ProcessFailed(ProcessFailed::Why::out_of_cpu_time, "system.too_long"_id);
    if (std::chrono::steady_clock::now() > deadline)
      throw ProcessFailed(ProcessFailed::Why::timed_out, "system.too_long"_id);
  }
}

std::optional<DWORD> Process::Child::transfer(const Handle& pipe, const std::function<BOOL(OVERLAPPED*)>& begin) const {
  const Handle done(::CreateEventW(nullptr, TRUE, FALSE, nullptr));
  OVERLAPPED call{.hEvent = done.get()};
  if (begin(&call) == FALSE && ::GetLastError() != ERROR_IO_PENDING) return std::nullopt;
  DWORD moved = 0;
  try {
    await(done);
  } catch (...) {
    // The system must be done with the buffer before that goes.
    ::CancelIoEx(pipe.get(), &call);
    ::GetOverlappedResult(pipe.get(), &call, &moved, TRUE);
    throw;
  }
  return ::GetOverlappedResult(pipe.get(), &call, &moved, FALSE) != FALSE ? std::optional(moved) : std::nullopt;
}

bool Process::Child::read_some(std::string& into, size_t most) const {
  const size_t had = into.size();
  const auto wanted = DWORD(std::min<size_t>(most, kChunk));
  into.resize(had + wanted);
  const std::optional<DWORD> got =
      transfer(output, [&](OVERLAPPED* call) { return ::ReadFile(output.get(), &into[had], wanted, nullptr, call); });
  into.resize(had + got.value_or(0));
  return got.has_value();
}

Process::Process(const std::vector<std::string>& command, const Options& options) : child_(std::make_unique<Child>()) {
  auto [input, childs_input] = pipe_for(PIPE_ACCESS_OUTBOUND);
  auto [output, childs_output] = pipe_for(PIPE_ACCESS_INBOUND);
  Child& child = *child_;
  child.errors = open_for_child(child.scratch.path() / "errors", GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                FILE_ATTRIBUTE_TEMPORARY);
  child.input = std::move(input);
  child.output = std::move(output);
  child.job = make_job(options.memory_bytes);
  child.process = start(command, options, {childs_input.get(), childs_output.get(), child.errors.get()}, child.job);
  child.name = command.front();
  child.progress = options.progress;
  child.cpu_seconds = options.cpu_seconds;
  allow(patience_for(options.cpu_seconds));
}

// A folder cannot be removed while a process stands in it.
Process::~Process() {
  ::TerminateJobObject(child_->job.get(), 1);
  if (child_->process && ::TerminateProcess(child_->process.get(), 1) != FALSE) {
    constexpr DWORD kMillisecondsToEnd = 5000;
    ::WaitForSingleObject(child_->process.get(), kMillisecondsToEnd);
  }
}

void Process::allow(std::chrono::duration<double> time) {
  child_->deadline = std::chrono::steady_clock::now() + std::chrono::duration_cast<std::chrono::milliseconds>(time);
}

void Process::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::optional<DWORD> sent = child_->transfer(child_->input, [&](OVERLAPPED* call) {
      return ::WriteFile(child_->input.get(), bytes.data(), std::min<size_t>(bytes.size(), kChunk), nullptr, call);
    });
    if (!sent) fail_at_end();
    bytes.remove_prefix(*sent);
  }
}

std::string Process::read(size_t bytes) {
  std::string all;
  while (all.size() < bytes) {
    if (!child_->read_some(all, bytes - all.size())) fail_at_end();
  }
  return all;
}

Process::Ending Process::wait() {
  if (!child_->process) return {kNotRun, "", Message("system.not_run"_id, {{"program", child_->name}}).english()};
  Ending ending{.errors = std::string(kMostErrorBytes, '\0')};
  child_->input = {};
  while (ending.output.size() < kMostOutputBytes && child_->read_some(ending.output, kChunk)) {
  }
  child_->output = {};
  child_->await(child_->process);
  DWORD status = 0;
  ::GetExitCodeProcess(child_->process.get(), &status);
  ending.status = int(std::min<DWORD>(status, INT_MAX));  // a crash's would be negative
  DWORD length = 0;
  OVERLAPPED from_the_start{};
  ::ReadFile(child_->errors.get(), ending.errors.data(), kMostErrorBytes, &length, &from_the_start);
  ending.errors.resize(length);
  std::erase(ending.errors, '\r');
  return ending;
}

void Process::fail_at_end() {
  const Ending ending = wait();
  const Message how = ending.status == INT_MAX ? Message("system.crashed"_id)
                                               : Message("system.exit_status"_id, {{"status", ending.status}});
  const std::string_view said = trimmed(ending.errors);
  throw ProcessFailed(ProcessFailed::Why::ended,
                      said.empty() ? how : Message("system.last_words"_id, {{"said", said}, {"how", how}}));
}

// Windows cannot replace a process, so this one waits for the other and ends as it does.
void become(const std::vector<std::string>& command) {
  STARTUPINFOW startup{};
  ::GetStartupInfoW(&startup);
  PROCESS_INFORMATION started{};
  if (::CreateProcessW(find_program(command.front()).c_str(), command_line_of(command).data(), nullptr, nullptr, TRUE,
                       0, nullptr, nullptr, &startup, &started) == FALSE) {
    const Message reason = last_reason();
    refuse("system.cannot_run"_id, {{"program", command.front()}, {"reason", reason}});
  }
  const Handle job = make_job(0);
  ::AssignProcessToJobObject(job.get(), started.hProcess);
  ::SetConsoleCtrlHandler(nullptr, TRUE);  // Ctrl-C is the other's to answer
  ::WaitForSingleObject(started.hProcess, INFINITE);
  DWORD status = 0;
  ::GetExitCodeProcess(started.hProcess, &status);
  std::exit(int(status));
}

}  // namespace warploom::os
