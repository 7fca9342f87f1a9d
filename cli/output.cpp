#include "cli/output.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "platform/clock.hpp"
#include "platform/console.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep::cli {
namespace {

constexpr double kBarSeconds = 0.1;
constexpr double kLineSeconds = 30;
constexpr std::size_t kBarWidth = 20;
constexpr std::size_t kMostColumns = 79;

[[noreturn]] void fail_writing() {
  if (was_pipe_closed()) throw OutputClosed{};
  throw Error("standard output: cannot write: " + std::generic_category().message(errno));
}

void print_to_error(const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
  std::fflush(stderr);  // Windows buffers it unless it is a console.
}

/// In characters: the continuation bytes of UTF-8 take no room.
std::size_t width_of(const std::string& text) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

}  // namespace

void print(std::string_view text) {
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_writing();
}

void print_line(std::string_view text) {
  print(text);
  print("\n");
}

void flush_output() {
  if (std::fflush(stdout) != 0) fail_writing();
}

void note(std::string_view sentence) {
  flush_output();
  print_to_error(formatted("note: {}\n", sentence));
}

void Table::print(std::string_view indent) const {
  std::vector<std::size_t> widths;
  for (const auto& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  for (const auto& row : rows_) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      line += i < alignment_.size() && alignment_[i] == 'r' ? padding + row[i] : row[i] + padding;
      line += "  ";
    }
    print_line(line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

Progress::Progress()
    : on_terminal_(is_terminal(stderr)), next_time_(steady_seconds() + (on_terminal_ ? kBarSeconds : kLineSeconds)) {}

void Progress::update(double fraction, std::string_view status) {
  const double now = steady_seconds();
  if (now < next_time_) return;
  next_time_ = now + (on_terminal_ ? kBarSeconds : kLineSeconds);
  std::string line(status);
  if (fraction >= 0) {
    fraction = std::min(fraction, 1.0);
    line = formatted("{:3}%  {}", static_cast<int>(100 * fraction), status);
    const std::string bar(static_cast<std::size_t>(fraction * kBarWidth), '#');
    if (on_terminal_) line = formatted("[{:.<{}}] {}", bar, kBarWidth, line);
  }
  if (!on_terminal_) return print_to_error(line + "\n");
  line.resize(std::min(std::max(line.size(), shown_width_), kMostColumns), ' ');
  shown_width_ = line.size();
  print_to_error("\r" + line);
}

void Progress::clear() {
  if (shown_width_ != 0) print_to_error("\r" + std::string(shown_width_, ' ') + "\r");
  shown_width_ = 0;
}

}  // namespace samestep::cli
