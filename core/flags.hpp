#pragma once

#include <concepts>
#include <type_traits>

namespace samestep {

/// A word of the bits named by the enumeration `Flag`. Bits without a name are carried along.
template <class Flag>
struct Flags {
  using Word = std::underlying_type_t<Flag>;
  Word bits = 0;

  [[nodiscard]] constexpr bool has(Flag flag) const { return (bits & static_cast<Word>(flag)) != 0; }
  constexpr void clear(Flag flag) { bits &= ~static_cast<Word>(flag); }
  constexpr void set(Flag flag, bool on = true) {
    clear(flag);
    if (on) bits |= static_cast<Word>(flag);
  }

  friend constexpr bool operator==(Flags, Flags) = default;
};

template <class Flag, std::same_as<Flag>... More>
[[nodiscard]] constexpr Flags<Flag> flags(Flag first, More... more) {
  using Word = typename Flags<Flag>::Word;
  return {static_cast<Word>((static_cast<Word>(first) | ... | static_cast<Word>(more)))};
}

}  // namespace samestep
