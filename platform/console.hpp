/// What a command-line program needs of its surroundings.
#pragma once

#include <atomic>
#include <cstdio>
#include <string>
#include <vector>

namespace samestep {

/// Makes the standard streams carry UTF-8 bytes unchanged, and a closed pipe an error of the write instead of a
/// signal. Gives the arguments after the program's name, as UTF-8.
[[nodiscard]] std::vector<std::string> start_console(int argc, char** argv);

[[nodiscard]] bool is_terminal(std::FILE* stream);

/// Whether a write that has just failed did so because nothing reads the other end of its pipe.
[[nodiscard]] bool was_pipe_closed();

/// From this call on, Ctrl-C and a request to terminate set the flag instead of ending the process. Asking again more
/// than a second later ends it at once.
[[nodiscard]] const std::atomic<bool>& catch_interruptions();

/// The same flag, for code that waits on another process.
[[nodiscard]] bool was_interrupted();

/// Sets or clears that flag, for a host such as Python that takes Ctrl-C itself.
void set_interrupted(bool value);

}  // namespace samestep
