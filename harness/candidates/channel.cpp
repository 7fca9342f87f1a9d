#include "harness/candidates/channel.hpp"

#include <algorithm>
#include <utility>

#include "platform/clock.hpp"
#include "platform/console.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep {
namespace {

constexpr std::size_t kTailBytes = 2000;

/// How often a wait looks whether the process has ended, which its children can hide by keeping its streams open.
constexpr double kSliceSeconds = 0.05;

/// After Ctrl-C, a wait gets this share of its time at most, so that the results so far can still be explained.
constexpr double kShareWhenInterrupted = 0.05;
constexpr double kSecondsWhenInterrupted = 3;

/// Keeps escape sequences and the like out of the user's terminal.
std::string printable(std::string text) {
  std::erase(text, '\r');
  const auto is_control = [](unsigned char byte) {
    return (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7F;
  };
  std::replace_if(text.begin(), text.end(), is_control, '?');
  return text.erase(text.find_last_not_of(" \n") + 1);
}

}  // namespace

void Channel::send(std::string_view bytes) {
  if (sent_ >= outgoing_.size() / 2) outgoing_.erase(0, std::exchange(sent_, 0));
  outgoing_ += bytes;
}

void Channel::expect_within(double seconds, std::size_t most_error_bytes) {
  start_ = steady_seconds();
  seconds_ = seconds;
  error_bytes_ = 0;
  most_error_bytes_ = most_error_bytes;
}

std::string_view Channel::line() {
  for (std::size_t searched = 0;;) {
    const std::size_t end = unread().find('\n', searched);
    if (end == std::string_view::npos) {
      searched = unread().size();
      if (searched > kMaxReplyBytes) throw Breakdown{misdeed::kBadReply, "a line of more than 64 MiB"};
      wait_for_output();
      continue;
    }
    std::string_view text = unread().substr(0, end);
    read_ += end + 1;
    searched = 0;
    // .NET starts a stream with a byte order mark unless it is told not to.
    if (constexpr std::string_view kMark = "\xEF\xBB\xBF"; text.starts_with(kMark)) text.remove_prefix(kMark.size());
    text = text.substr(0, text.find_last_not_of(" \t\r") + 1);
    if (!text.empty()) return text;
  }
}

std::string_view Channel::bytes(std::size_t count) {
  while (unread().size() < count) wait_for_output();
  const std::string_view taken = unread().substr(0, count);
  read_ += count;
  return taken;
}

void Channel::expect_nothing_more() const {
  const std::size_t start = unread().find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) return;
  const std::string_view rest = unread().substr(start);
  throw Breakdown{misdeed::kStrayOutput, "after its reply: " + in_quotes(rest.substr(0, rest.find('\n')))};
}

bool Channel::exchange(double seconds) {
  const Process::Traffic traffic = process_.exchange(std::string_view(outgoing_).substr(sent_), seconds);
  sent_ += traffic.sent;
  incoming_ += traffic.output;
  error_bytes_ += traffic.errors.size();
  error_tail_ += traffic.errors;
  if (error_tail_.size() > kTailBytes) error_tail_.erase(0, error_tail_.size() - kTailBytes);
  return !traffic.output.empty() || !traffic.errors.empty();
}

void Channel::wait_for_output() {
  incoming_.erase(0, std::exchange(read_, 0));
  const std::size_t before = incoming_.size();
  while (incoming_.size() == before) {
    if (!exchange(kSliceSeconds)) {
      const std::optional<Process::Ending> ending = process_.ending();
      if (ending && !exchange(0)) break_down(ending->crashed ? misdeed::kCrashed : misdeed::kExited, ending->text);
    }
    if (error_bytes_ > most_error_bytes_) throw Breakdown{misdeed::kFlooded, "more than 1 MiB during one case"};
    if (incoming_.size() != before && steady_seconds() - start_ < 2 * seconds_) return;
    // Output that trickles in without ever making a reply must run out of time too.
    const double waited = steady_seconds() - start_;
    if (was_interrupted() && waited > std::min(kShareWhenInterrupted * seconds_, kSecondsWhenInterrupted)) {
      throw Breakdown{misdeed::kInterrupted, {}};
    }
    if (waited > seconds_) break_down(misdeed::kTimedOut, formatted("no reply within {} s", seconds_));
  }
}

void Channel::break_down(std::string_view cause, const std::string& details) const {
  if (unread().empty()) throw Breakdown{cause, details};
  const bool is_half = unread().starts_with('{') && cause != misdeed::kCrashed;
  throw Breakdown{is_half ? misdeed::kHalfLine : cause,
                  formatted("{}, after writing {} and no newline", details, in_quotes(unread()))};
}

std::string Channel::with_error_tail(const std::string& details) {
  exchange(0);
  std::string tail = error_tail_;
  if (tail.size() == kTailBytes && tail.find('\n') < kTailBytes / 2) tail.erase(0, tail.find('\n') + 1);
  tail = printable(tail);
  return tail.empty() ? details : formatted("{}\nits standard error ends:\n{}", details, tail);
}

void Channel::dismiss() {
  constexpr double kGraceSeconds = 0.5;
  process_.close_input();
  const double start = steady_seconds();
  while (!process_.ending() && steady_seconds() - start < kGraceSeconds) {
    static_cast<void>(process_.exchange({}, kSliceSeconds));
  }
}

}  // namespace samestep
