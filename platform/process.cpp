#include "platform/process.hpp"

#ifndef _WIN32

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <mutex>
#include <utility>

#include "platform/error.hpp"

#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#define environ (*_NSGetEnviron())
#endif

namespace samestep {
namespace {

constexpr std::size_t kReadBytes = std::size_t{256} << 10U;
constexpr int kFirstFreeDescriptor = 3;

[[noreturn]] void fail(const std::string& what, int cause) {
  throw Error(what + ": " + std::generic_category().message(cause));
}

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

/// No child inherits its ends, and they are clear of the standard streams even if those are closed.
Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) fail("cannot make a pipe", errno);
  const Pipe first{Descriptor(ends[0]), Descriptor(ends[1])};
  Pipe made{Descriptor(fcntl(ends[0], F_DUPFD_CLOEXEC, kFirstFreeDescriptor)),
            Descriptor(fcntl(ends[1], F_DUPFD_CLOEXEC, kFirstFreeDescriptor))};
  if (made.reader.get() < 0 || made.writer.get() < 0) fail("cannot make a pipe", errno);
  return made;
}

/// Starts a program in the process group `group`, or in a new one for 0. A stream of -1 is /dev/null.
pid_t spawn(std::vector<std::string> words, pid_t group, const std::array<int, 3>& streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) {
    const int stream = streams[static_cast<std::size_t>(i)];
    if (stream < 0) posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0);
    if (stream >= 0) posix_spawn_file_actions_adddup2(&actions, stream, i);
  }
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const int failure = posix_spawnp(&child, pointers[0], &actions, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) fail(words[0] + ": cannot run", failure);
  return child;
}

void reap(pid_t child) {
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
}

/// Closes the descriptor at the end of its stream.
std::string_view read_ready(Descriptor& from, std::vector<char>& buffer) {
  if (from.get() < 0) return {};
  const ssize_t count = read(from.get(), buffer.data(), buffer.size());
  if (count == 0) from = Descriptor();
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

Process::Ending ending_of(int status, bool through_shell) {
  // A shell that waits for a command reports its signal as an exit status.
  constexpr int kShellSignals = 128;
  constexpr int kLastSignal = 31;
  int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  if (through_shell && code > kShellSignals && code <= kShellSignals + kLastSignal) signal = code - kShellSignals;
  if (signal == 0) return {false, "exit status " + std::to_string(code)};
  return {true, "signal " + std::to_string(signal) + " (" + strsignal(signal) + ")"};
}

}  // namespace

struct Process::State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    if (guardian == 0) return;
    kill(-guardian, SIGKILL);
    if (child != 0 && !ending) {
      kill(child, SIGKILL);
      reap(child);
    }
    reap(guardian);
  }

  void start(std::vector<std::string> words) {
    // Keeps another thread's child from inheriting a pipe in the moment before it is marked.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);

    // The guardian leads the child's process group, and kills that when the parent's end of a pipe closes. Unlike a
    // signal on the parent's death, this reaches grandchildren, and does not fire when a mere thread ends.
    Pipe life = make_pipe();
    guardian =
        spawn({"/bin/sh", "-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"}, 0, {life.reader.get(), -1, -1});
    lifeline = std::move(life.writer);

    input = make_pipe();
    Pipe out = make_pipe();
    Pipe err = make_pipe();
#ifdef F_SETPIPE_SZ
    for (const int end : {input.writer.get(), out.reader.get()}) fcntl(end, F_SETPIPE_SZ, static_cast<int>(kReadBytes));
#endif
    child = spawn(std::move(words), guardian, {input.reader.get(), out.writer.get(), err.writer.get()});
    output = std::move(out.reader);
    errors = std::move(err.reader);
    for (const int end : {input.writer.get(), output.get(), errors.get()}) fcntl(end, F_SETFL, O_NONBLOCK);
  }

  pid_t guardian = 0;
  pid_t child = 0;
  bool through_shell = false;
  std::optional<Ending> ending;
  Descriptor lifeline;
  Pipe input;  ///< The reader stays open here too, so that writing to a dead child raises no signal.
  Descriptor output;
  Descriptor errors;
  std::vector<char> output_buffer = std::vector<char>(kReadBytes);
  std::vector<char> error_buffer = std::vector<char>(kReadBytes);
};

std::filesystem::path own_program() {
#ifdef __APPLE__
  std::array<char, 4096> path{};
  auto size = static_cast<std::uint32_t>(path.size());
  return _NSGetExecutablePath(path.data(), &size) == 0 ? path.data() : "samestep";
#else
  std::error_code failure;
  const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", failure);
  return failure ? "samestep" : path;
#endif
}

Process::Process(const std::filesystem::path& program, const std::vector<std::string>& arguments)
    : Process(std::make_unique<State>()) {
  std::vector<std::string> words{program.string()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  state_->start(std::move(words));
}

Process Process::shell(const std::string& command, const std::filesystem::path& folder) {
  Process process("/bin/sh", {"-c", "PATH=\"$PATH${1:+:}$1\"; shift; " + command, "sh", folder.string()});
  process.state_->through_shell = true;
  return process;
}

Process::Process(std::unique_ptr<State> state) : state_(std::move(state)) {}
Process::Process(Process&&) noexcept = default;
Process& Process::operator=(Process&&) noexcept = default;
Process::~Process() = default;

Process::Traffic Process::exchange(std::string_view input, double seconds) {
  // A child that has closed its output is about to end, and nothing may be left to wake the wait.
  constexpr double kSecondsToEnd = 0.001;
  State& state = *state_;
  if (state.output.get() < 0) seconds = std::min(seconds, kSecondsToEnd);
  std::array<pollfd, 3> ends{{{input.empty() ? -1 : state.input.writer.get(), POLLOUT, 0},
                              {state.output.get(), POLLIN, 0},
                              {state.errors.get(), POLLIN, 0}}};
  if (poll(ends.data(), ends.size(), static_cast<int>(1000 * seconds)) <= 0) return {};
  Traffic traffic;
  if (ends[0].revents != 0) {
    traffic.sent = static_cast<std::size_t>(std::max<ssize_t>(write(ends[0].fd, input.data(), input.size()), 0));
  }
  if (ends[1].revents != 0) traffic.output = read_ready(state.output, state.output_buffer);
  if (ends[2].revents != 0) traffic.errors = read_ready(state.errors, state.error_buffer);
  return traffic;
}

void Process::close_input() { state_->input.writer = Descriptor(); }

std::optional<Process::Ending> Process::ending() {
  if (state_->ending) return state_->ending;
  int status = 0;
  const pid_t ended = waitpid(state_->child, &status, WNOHANG);
  if (ended > 0) state_->ending = ending_of(status, state_->through_shell);
  // A host that ignores SIGCHLD has its children reaped for it.
  if (ended < 0 && errno == ECHILD) state_->ending = Ending{false, "an unknown exit status"};
  return state_->ending;
}

}  // namespace samestep

#endif
