/// Talking to a process that may misbehave in any way.
#pragma once

#include <string>
#include <string_view>

#include "platform/process.hpp"

namespace samestep {

/// The causes of `Lapse::Kind::failed` for outside code. docs/protocol.md explains them.
namespace misdeed {
inline constexpr std::string_view kCrashed = "crashed";
inline constexpr std::string_view kExited = "exited";
inline constexpr std::string_view kThrew = "threw";
inline constexpr std::string_view kTimedOut = "timed out";
inline constexpr std::string_view kWrongId = "gave the wrong id";
inline constexpr std::string_view kHalfLine = "wrote half a line";
inline constexpr std::string_view kStrayOutput = "wrote stray output";
inline constexpr std::string_view kBadReply = "gave a bad reply";
inline constexpr std::string_view kFlooded = "flooded standard error";
inline constexpr std::string_view kLeaks = "leaks state";

/// No fault of the process: the user would not wait for it.
inline constexpr std::string_view kInterrupted = "interrupted";
}  // namespace misdeed

/// Thrown when a process cannot be talked to any further.
struct Breakdown {
  std::string_view cause;
  std::string details;
};

class Channel {
 public:
  static constexpr std::size_t kMaxReplyBytes = std::size_t{64} << 20U;
  static constexpr std::size_t kFloodBytes = std::size_t{1} << 20U;

  explicit Channel(Process process) : process_(std::move(process)) {}

  /// Queues bytes, which go out while this waits for a reply.
  void send(std::string_view bytes);

  /// Starts the wait for one reply, and the count of what goes to standard error meanwhile.
  void expect_within(double seconds, std::size_t most_error_bytes = kFloodBytes);

  /// The next line that is not blank, without its ending; the next `count` bytes. Valid until the next call.
  /// Both throw a `Breakdown` if the process ends, floods or runs out of time first.
  [[nodiscard]] std::string_view line();
  [[nodiscard]] std::string_view bytes(std::size_t count);

  /// Throws a `Breakdown` if anything more has come than was read.
  void expect_nothing_more() const;

  /// `details`, followed by the last lines of standard error if there are any.
  [[nodiscard]] std::string with_error_tail(const std::string& details);
  void forget_errors() { error_tail_.clear(); }

  /// Ends its input and gives it a moment to exit by itself, as a profiler or a coverage tool needs.
  void dismiss();

 private:
  [[nodiscard]] std::string_view unread() const { return std::string_view(incoming_).substr(read_); }
  void wait_for_output();
  bool exchange(double seconds);
  [[noreturn]] void break_down(std::string_view cause, const std::string& details) const;

  Process process_;
  std::string outgoing_;
  std::size_t sent_ = 0;
  std::string incoming_;
  std::size_t read_ = 0;
  std::string error_tail_;
  std::size_t error_bytes_ = 0;
  std::size_t most_error_bytes_ = 0;
  double start_ = 0;
  double seconds_ = 0;
};

}  // namespace samestep
