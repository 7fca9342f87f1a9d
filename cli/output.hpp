/// Everything that the program prints goes through here. Results go to standard output, all else to standard error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reports/text.hpp"

namespace samestep::cli {

using reports::counted;
using reports::with_commas;

/// Thrown by `print` when nobody reads on, as after `| head`. The program then ends quietly.
struct OutputClosed {};

void print(std::string_view text);
void print_line(std::string_view text = {});
void flush_output();

/// "note: ..." on standard error.
void note(std::string_view sentence);

class Table {
 public:
  /// A letter for each column: 'l' or 'r'. Further columns are aligned left.
  explicit Table(std::string alignment = {}) : alignment_(std::move(alignment)) {}

  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
  void print(std::string_view indent = {}) const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

/// A bar on a terminal, and otherwise a line every half minute. For one thread at a time.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// Cheap enough to call often. `fraction` is from 0 to 1, or negative if the end is not known.
  void update(double fraction, std::string_view status);

  /// Takes the bar off the screen, before printing something else.
  void clear();

 private:
  bool on_terminal_;
  double next_time_;
  std::size_t shown_width_ = 0;
};

}  // namespace samestep::cli
