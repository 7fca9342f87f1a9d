#include "platform/process.hpp"

#ifdef _WIN32

#include <windows.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cwchar>
#include <mutex>

#include "platform/clock.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"

namespace samestep {
namespace {

constexpr DWORD kPipeBytes = DWORD{256} << 10U;

struct Close {
  void operator()(void* handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, Close>;

[[noreturn]] void fail(const std::string& what) {
  throw Error(what + ": " + std::system_category().message(static_cast<int>(GetLastError())));
}

struct Pipe {
  Handle reader;
  Handle writer;
};

Pipe make_pipe() {
  HANDLE reader = nullptr;
  HANDLE writer = nullptr;
  if (!CreatePipe(&reader, &writer, nullptr, kPipeBytes)) fail("cannot make a pipe");
  return {Handle(reader), Handle(writer)};
}

Handle make_job() {
  Handle job(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  if (!job || !SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits)) {
    fail("cannot make a job");
  }
  return job;
}

/// As the C runtime splits a command line: backslashes are doubled only before a quote.
std::string in_argument_quotes(const std::string& word) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, '\\') + '"';
}

/// By its whole path, or one in the current folder would be run.
std::filesystem::path system_shell() {
  std::wstring folder(MAX_PATH, L'\0');
  folder.resize(GetSystemDirectoryW(folder.data(), MAX_PATH));
  return std::filesystem::path(folder) / "cmd.exe";
}

/// This process's variables, each ended by a null, with `folder` at the end of PATH.
std::wstring environment_with(const std::filesystem::path& folder) {
  constexpr std::wstring_view kPath = L"PATH=";
  const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> own(GetEnvironmentStringsW(),
                                                                         FreeEnvironmentStringsW);
  std::wstring block;
  std::wstring path(kPath);
  for (const wchar_t* entry = own.get(); entry != nullptr && *entry != 0; entry += std::wcslen(entry) + 1) {
    if (_wcsnicmp(entry, kPath.data(), kPath.size()) == 0) {
      path = std::wstring(entry) + L';';
    } else {
      block.append(entry).push_back(0);
    }
  }
  return block + path + folder.wstring() + L'\0';
}

std::string_view read_ready(const Handle& from, std::vector<char>& buffer) {
  DWORD count = 0;
  if (!PeekNamedPipe(from.get(), nullptr, 0, nullptr, &count, nullptr) || count == 0) return {};
  if (!ReadFile(from.get(), buffer.data(), std::min(count, kPipeBytes), &count, nullptr)) return {};
  return {buffer.data(), count};
}

/// A pipe that does not wait takes a write whole or not at all, so this offers small pieces.
std::size_t write_ready(const Handle& to, std::string_view input) {
  constexpr std::size_t kPiece = 4096;
  std::size_t sent = 0;
  while (to && sent < input.size()) {
    DWORD count = 0;
    const auto piece = static_cast<DWORD>(std::min(kPiece, input.size() - sent));
    if (!WriteFile(to.get(), input.data() + sent, piece, &count, nullptr) || count == 0) break;
    sent += count;
  }
  return sent;
}

}  // namespace

struct Process::State {
  /// Without an `environment` the child gets this process's.
  void start(const std::string& command_line, wchar_t* environment = nullptr) {
    // Keeps another thread's child from inheriting these pipes.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);

    job = make_job();
    Pipe in = make_pipe();
    Pipe out = make_pipe();
    Pipe err = make_pipe();
    STARTUPINFOW startup{};
    startup.cb = sizeof startup;
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdInput = in.reader.get();
    startup.hStdOutput = out.writer.get();
    startup.hStdError = err.writer.get();
    for (HANDLE end : {startup.hStdInput, startup.hStdOutput, startup.hStdError}) {
      SetHandleInformation(end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    std::wstring line = path_from_utf8(command_line).wstring();
    PROCESS_INFORMATION made{};
    // Suspended, so that it starts nothing before it is in the job.
    constexpr DWORD kHow = CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT;
    if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, kHow, environment, nullptr, &startup, &made)) {
      fail(command_line + ": cannot run");
    }
    child.reset(made.hProcess);
    const Handle thread(made.hThread);
    if (!AssignProcessToJobObject(job.get(), child.get())) {
      TerminateProcess(child.get(), 1);
      fail("cannot put a process into a job");
    }
    ResumeThread(thread.get());

    DWORD mode = PIPE_NOWAIT;
    SetNamedPipeHandleState(in.writer.get(), &mode, nullptr, nullptr);
    input = std::move(in.writer);
    output = std::move(out.reader);
    errors = std::move(err.reader);
  }

  Handle job;  ///< Closing it kills all within, and the system closes it when the parent ends.
  Handle child;
  Handle input;
  Handle output;
  Handle errors;
  std::vector<char> output_buffer = std::vector<char>(kPipeBytes);
  std::vector<char> error_buffer = std::vector<char>(kPipeBytes);
};

std::filesystem::path own_program() {
  constexpr DWORD kLongestPath = 32768;
  std::wstring path(kLongestPath, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestPath));
  return path;
}

Process::Process(const std::filesystem::path& program, const std::vector<std::string>& arguments)
    : Process(std::make_unique<State>()) {
  std::string line = in_argument_quotes(to_utf8(program));
  for (const std::string& argument : arguments) line += " " + in_argument_quotes(argument);
  state_->start(line);
}

Process Process::shell(const std::string& command, const std::filesystem::path& folder) {
  Process process(std::make_unique<State>());
  process.state_->start(in_argument_quotes(to_utf8(system_shell())) + " /D /S /C \"" + command + '"',
                        environment_with(folder).data());
  return process;
}

Process::Process(std::unique_ptr<State> state) : state_(std::move(state)) {}
Process::Process(Process&&) noexcept = default;
Process& Process::operator=(Process&&) noexcept = default;
Process::~Process() = default;

Process::Traffic Process::exchange(std::string_view input, double seconds) {
  // Anonymous pipes cannot be waited on. So this asks again, at first without sleeping a whole tick of the clock.
  constexpr double kEagerSeconds = 0.002;
  const double start = steady_seconds();
  while (true) {
    const Traffic traffic{write_ready(state_->input, input), read_ready(state_->output, state_->output_buffer),
                          read_ready(state_->errors, state_->error_buffer)};
    const double waited = steady_seconds() - start;
    if (traffic.sent != 0 || !traffic.output.empty() || !traffic.errors.empty() || waited >= seconds) return traffic;
    Sleep(waited < kEagerSeconds ? 0 : 1);
  }
}

void Process::close_input() { state_->input.reset(); }

std::optional<Process::Ending> Process::ending() {
  constexpr DWORD kFirstException = 0x80000000;
  if (WaitForSingleObject(state_->child.get(), 0) != WAIT_OBJECT_0) return std::nullopt;
  DWORD code = 0;
  GetExitCodeProcess(state_->child.get(), &code);
  if (code < kFirstException) return Ending{false, "exit status " + std::to_string(code)};
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "exception 0x%08lX", code);
  return Ending{true, text.data()};
}

}  // namespace samestep

#endif
