/// Values as words, for comparing and hashing. This is the one use of the field lists that is compiled for each op,
/// because it runs twice for every case of a sweep.
#pragma once

#include <array>
#include <cstring>
#include <optional>

#include "core/flags.hpp"
#include "core/math/matrix.hpp"
#include "core/math/plane.hpp"
#include "core/math/solids.hpp"
#include "harness/schema/fields.hpp"

namespace samestep {
namespace detail {

template <class T>
concept AllFloats = std::is_same_v<T, float> || std::is_same_v<T, Vec> || std::is_same_v<T, Quat> ||
                    std::is_same_v<T, Plane> || std::is_same_v<T, Sphere> || std::is_same_v<T, Matrix>;

/// Counts the words of a value, which for most types the compiler does.
struct WordCounter {
  std::size_t count = 0;

  void word(std::uint32_t /*bits*/) { ++count; }
  void floats(const void* /*values*/, std::size_t n) { count += n; }
};

struct WordWriter {
  std::uint32_t* next;

  void word(std::uint32_t bits) { *next++ = bits; }

  /// Processors disagree on the sign and payload of a NaN, so all are written as one.
  void floats(const void* values, std::size_t n) {
    constexpr std::int32_t kInfinityBits = 0x7F800000;
    constexpr std::int32_t kNan = 0x7FC00000;
    for (std::size_t i = 0; i < n; ++i) {
      std::int32_t bits = 0;
      std::memcpy(&bits, static_cast<const float*>(values) + i, sizeof bits);
      *next++ = static_cast<std::uint32_t>((bits & 0x7FFFFFFF) > kInfinityBits ? kNan : bits);
    }
  }
};

template <class Sink, class T>
void put(Sink& sink, const T& value) {
  if constexpr (AllFloats<T>) {
    sink.floats(&value, sizeof(T) / sizeof(float));  // NOLINT(bugprone-sizeof-expression)
  } else if constexpr (std::is_same_v<T, double>) {
    const auto bits = std::isnan(value) ? 0x7FF8000000000000ULL : std::bit_cast<std::uint64_t>(value);
    sink.word(static_cast<std::uint32_t>(bits));
    sink.word(static_cast<std::uint32_t>(bits >> 32U));
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    sink.word(static_cast<std::uint32_t>(value));
  } else if constexpr (HasFields<T>) {
    FieldList<T>::visit(value, [&](const auto&... members) { (put(sink, members), ...); });
  } else if constexpr (requires { value.has_value(); }) {
    sink.word(value.has_value());
    if (value) put(sink, *value);
  } else if constexpr (requires { value.size(); }) {
    sink.word(static_cast<std::uint32_t>(value.size()));
    for (const auto& element : value) put(sink, element);
  } else {
    sink.word(value.bits);  // Flags.
  }
}

}  // namespace detail

/// Appends `value` to `words`. Two values of a type are equal to the bit when their words are.
template <class T>
void encode(const T& value, std::vector<std::uint32_t>& words) {
  detail::WordCounter counter;
  detail::put(counter, value);
  const std::size_t start = words.size();
  words.resize(start + counter.count);
  detail::WordWriter writer{words.data() + start};
  detail::put(writer, value);
}

}  // namespace samestep
