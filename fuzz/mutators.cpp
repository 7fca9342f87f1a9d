#include "fuzz/mutators.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "world/format.hpp"
#include "world/json.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

namespace samestep::fuzz {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

float extreme_float(Rng& rng) {
  using Limits = std::numeric_limits<float>;
  const float size = rng.pick({0.0F, Limits::denorm_min(), 1e-20F, 0.0002F, 0.01F, 0.5F, 1.0F, 24.0F, 192.0F, 1e3F,
                               5e4F, 1e7F, 0x1p31F, 1e19F, Limits::max(), Limits::infinity(), Limits::quiet_NaN()});
  return rng.one_in(3) ? -size : size;
}

std::uint32_t extreme_integer(Rng& rng) {
  return rng.pick<std::uint32_t>(
      {0, 1, 2, 3, 64, 255, 256, 4096, 0xFFFE, 0xFFFF, 0x10000, 0x7FFFFFFF, 0x80000000, ~0U});
}

float changed_float(float value, Rng& rng) {
  if (rng.one_in(2)) return extreme_float(rng);
  return rng.one_in(2) ? value + rng.uniform(-2, 2) : value * rng.pick({-1.0F, 0.001F, 0.5F, 2.0F, 1000.0F});
}

std::uint32_t changed_word(std::uint32_t word, Rng& rng) {
  switch (rng.below(4)) {
    case 0: return extreme_integer(rng);
    case 1: return word + static_cast<std::uint32_t>(rng.between(-3, 3));
    case 2: return word ^ (1U << rng.below(32));
    default: return std::bit_cast<std::uint32_t>(changed_float(std::bit_cast<float>(word), rng));
  }
}

/// Prefers what is not padding.
std::size_t place_of_number(std::string_view bytes, std::size_t alignment, Rng& rng) {
  for (;;) {
    const std::size_t at = rng.below(bytes.size() - 3) / alignment * alignment;
    if (bytes.substr(at, 4).find_first_not_of('\0') != kNowhere || rng.one_in(8)) return at;
  }
}

struct Span {
  std::size_t start = 0;
  std::size_t size = 0;
};

/// A word that is no key of an object. Empty if none follows the place that it draws.
Span some_word(std::string_view text, Rng& rng) {
  constexpr std::string_view kBetween = " \t\r\n\",:[]{}";
  std::size_t end = text.find_last_of(kBetween, rng.below(text.size())) + 1;
  for (;;) {
    const std::size_t start = text.find_first_not_of(kBetween, end);
    if (start == kNowhere) return {};
    end = std::min(text.find_first_of(kBetween, start), text.size());
    if (text.substr(end, 2) != "\":") return {start, end - start};
  }
}

/// From a bracket to its partner, or else a line.
Span some_part(std::string_view text, Rng& rng) {
  const std::size_t from = rng.below(text.size());
  const std::size_t start = text.find_first_of("[{", from);
  int depth = 0;
  for (std::size_t at = start; at != kNowhere; at = text.find_first_of("[]{}", at + 1)) {
    depth += text[at] == '[' || text[at] == '{' ? 1 : -1;
    if (depth == 0) return {start, at + 1 - start};
  }
  const std::size_t line = text.substr(0, from).rfind('\n') + 1;
  return {line, std::min(text.find('\n', line), text.size() - 1) + 1 - line};
}

/// Another word of the same form. `is_bare` if it is a whole JSON value, which may become a string.
std::string changed_text(const std::string& word, bool is_bare, Rng& rng) {
  if (word == "true" || word == "false") return word == "true" ? "false" : "true";
  const std::optional<std::uint32_t> bits = parse_hex(word);
  if (bits && word.starts_with("0x")) return formatted("0x{:0{}X}", changed_word(*bits, rng), word.size() - 2);
  if (!is_bare && bits && word.size() == 8) {
    return formatted("{:08x}", std::bit_cast<std::uint32_t>(changed_float(std::bit_cast<float>(*bits), rng)));
  }
  if (!is_bare && word.size() == 16) {
    return formatted("{:016x}", std::bit_cast<std::uint64_t>(double{extreme_float(rng)}));
  }
  if (word.find_first_not_of("0123456789") == kNowhere && !rng.one_in(4)) {
    return std::to_string(changed_word(static_cast<std::uint32_t>(std::strtoul(word.c_str(), nullptr, 10)), rng));
  }
  const float value = changed_float(std::strtof(word.c_str(), nullptr), rng);
  if (!is_bare || std::isfinite(value)) return formatted("{}", value);
  return rng.one_in(4) ? "\"NaN\"" : formatted("\"{:08x}\"", std::bit_cast<std::uint32_t>(value));
}

void change_word(std::string& text, Rng& rng) {
  const auto [start, size] = some_word(text, rng);
  if (size == 0) return;
  if (rng.one_in(4)) {
    // One that is as long is likely to be of the same kind.
    Span other = some_word(text, rng);
    while (other.size != size && !rng.one_in(16)) other = some_word(text, rng);
    text.replace(start, size, text.substr(other.start, other.size));
    return;
  }
  const std::size_t before = std::string_view(text).substr(0, start).find_last_not_of(" \n");
  const bool is_bare = before != kNowhere && std::string_view(":,[").find(text[before]) != kNowhere;
  text.replace(start, size, changed_text(text.substr(start, size), is_bare, rng));
}

void change_part(std::string& text, Rng& rng) {
  const auto [start, size] = some_part(text, rng);
  const std::string part = text.substr(start, size);
  const bool is_line = part.ends_with('\n');
  switch (rng.below(4)) {
    case 0: text.replace(start, size, is_line ? "" : rng.pick({"null", "[]", "{}"})); break;
    case 1: text.erase(start, size + (text[start + size] == ',' ? 1 : 0)); break;
    case 2: text.insert(start, is_line ? part : part + ","); break;
    default: {
      const Span other = some_part(text, rng);
      text.replace(other.start, other.size, part);
    }
  }
}

}  // namespace

void mutate_bytes(std::string& input, Rng& rng) {
  const std::size_t size = input.size();
  input.resize(size + 1 + rng.below(64));
  input.resize(LLVMFuzzerMutate(input.data(), size, input.size()));
}

void mutate_numbers(std::string& input, Rng& rng) {
  if (input.size() < 4 || rng.one_in(8)) return mutate_bytes(input, rng);
  do {
    const std::size_t width = rng.pick<std::size_t>({1, 2, 4, 4, 4, 4});
    const std::size_t alignment = rng.one_in(4) ? 1 : width;
    char* place = &input[place_of_number(input, alignment, rng)];
    const bool is_copy = rng.one_in(4);
    std::uint32_t word = 0;
    std::memcpy(&word, is_copy ? &input[place_of_number(input, alignment, rng)] : place, width);
    if (!is_copy) word = changed_word(word, rng);
    std::memcpy(place, &word, width);
  } while (rng.one_in(2));
}

void mutate_text(std::string& input, Rng& rng) {
  if (input.empty() || rng.one_in(10)) return mutate_bytes(input, rng);
  do {
    rng.one_in(5) ? change_part(input, rng) : change_word(input, rng);
  } while (!input.empty() && rng.one_in(3));
}

}  // namespace samestep::fuzz
