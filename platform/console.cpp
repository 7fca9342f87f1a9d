#include "platform/console.hpp"

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "platform/clock.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// After windows.h, which it needs.
#include <shellapi.h>

#include "platform/files.hpp"
#else
#include <unistd.h>
#endif

namespace samestep {
namespace {

constexpr int kInterruptedStatus = 130;

std::atomic<bool> interrupted = false;
std::atomic<double> first_interruption = 0;

/// Tools such as `timeout` signal the process and then its group, so two requests in quick succession are one.
void on_interruption() {
  const double now = steady_seconds();
  if (!interrupted) first_interruption = now;
  interrupted = true;
  if (now - first_interruption > 1) std::_Exit(kInterruptedStatus);
}

}  // namespace

bool was_interrupted() { return interrupted; }
void set_interrupted(bool value) { interrupted = value; }

#ifdef _WIN32

std::vector<std::string> start_console(int /*argc*/, char** /*argv*/) {
  SetConsoleOutputCP(CP_UTF8);
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(to_utf8(wide[i]));
  LocalFree(wide);
  return arguments;
}

bool is_terminal(std::FILE* stream) { return _isatty(_fileno(stream)) != 0; }

/// The C runtime has no number of its own for the system's "the pipe is being closed".
bool was_pipe_closed() { return errno == EPIPE || errno == EINVAL; }

const std::atomic<bool>& catch_interruptions() {
  SetConsoleCtrlHandler([](DWORD) -> BOOL { return on_interruption(), TRUE; }, TRUE);
  return interrupted;
}

#else

std::vector<std::string> start_console(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  return {argv + (argc > 0 ? 1 : 0), argv + argc};
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool was_pipe_closed() { return errno == EPIPE; }

const std::atomic<bool>& catch_interruptions() {
  struct sigaction action{};
  action.sa_handler = [](int) { on_interruption(); };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  return interrupted;
}

#endif

}  // namespace samestep
