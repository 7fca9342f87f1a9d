/// Where two values part, to the bit: -0 is not +0, and any NaN equals any other.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/schema/type.hpp"

namespace samestep {

class JsonWriter;

struct Difference {
  std::string path;  ///< "path.check_pos.origin.z", "ticks[3].cell".
  std::string a;     ///< For people: a decimal, a name, an id, "none", or a whole short list.
  std::string b;
  std::string a_bits;  ///< In hex. Empty unless the field is a float.
  std::string b_bits;
  std::optional<std::uint64_t> ulps;  ///< None unless both are floats and neither is a NaN. From -0 to +0 is 0.
};

[[nodiscard]] bool same_bits(const Type& type, const void* a, const void* b);

/// In the order of the fields. Lists of different lengths give one entry for the list itself, and if they hold records,
/// then those of the records that both have.
[[nodiscard]] std::vector<Difference> differences(const Type& type, const void* a, const void* b);

/// A value on one line for people, with decimal floats.
[[nodiscard]] std::string readable(const Type& type, const void* value);

/// The path, each side, and the distance: {"walk_interp", "graph 0.4999999 (3efffffd)", "flat 0.5 (3f000000)", "3
/// ulp"}.
[[nodiscard]] std::vector<std::string> columns_of(const Difference& difference, std::string_view a_name,
                                                  std::string_view b_name);

/// `{"field", A, B}`, and for floats `A_bits`, `B_bits` and `ulps`, where A and B are the two keys.
void write_difference(JsonWriter& out, const Difference& difference, std::string_view a_key, std::string_view b_key);

}  // namespace samestep
