#include "world/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace samestep {
namespace {

constexpr std::size_t kLongestWord = 80;

/// How many insertions, deletions, substitutions and swaps of neighbours turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string did_you_mean(std::string_view word, std::span<const std::string_view> candidates) {
  if (word.size() > kLongestWord) return "";
  const std::string typed = lower_case(word);
  const std::size_t most_edits = std::max<std::size_t>(1, (typed.size() + 1) / 3);
  const std::string_view* nearest = nullptr;
  std::size_t least = most_edits + 2;
  for (const std::string_view& candidate : candidates) {
    const std::string known = lower_case(candidate);
    std::size_t distance = edit_distance(typed, known);
    if (distance > most_edits) {
      // A piece of a longer name is the last resort.
      if (typed.size() < 3 || known.find(typed) == std::string::npos) continue;
      distance = most_edits + 1;
    }
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest == nullptr ? "" : "; did you mean " + in_quotes(*nearest) + "?";
}

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates) {
  return did_you_mean(word, std::vector<std::string_view>(candidates.begin(), candidates.end()));
}

std::string did_you_mean(std::string_view word, std::initializer_list<std::string_view> candidates) {
  return did_you_mean(word, std::span(candidates.begin(), candidates.size()));
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string in_quotes(std::string_view text) {
  std::string shown = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool continues_character = (byte & 0xC0U) == 0x80;
    if (shown.size() > kLongestWord + (continues_character ? 3 : 0)) return shown + "...\"";
    shown += byte < ' ' || byte == 0x7F ? '?' : c;
  }
  return shown + '"';
}

}  // namespace samestep
