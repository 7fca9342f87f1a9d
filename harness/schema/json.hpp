/// Inputs and outputs as JSON, with floats as their bits.
#pragma once

#include <string>
#include <vector>

#include "harness/schema/values.hpp"
#include "world/json.hpp"
#include "world/json_writer.hpp"

namespace samestep {

/// A list in a case has at most this many entries.
inline constexpr std::size_t kMaxListEntries = 1'000'000;

/// An input or an output that is read from JSON takes at most this much memory.
inline constexpr std::size_t kMaxValueBytes = std::size_t{128} << 20U;

enum class Fields : std::uint8_t {
  changed,  ///< Leaves out the sparse fields that have the value which a reader would assume.
  all,      ///< Whole state.
};

/// `baseline`, if not null, is a value of the same record type as `Op::baseline` fills it. Otherwise readers assume
/// defaults.
void write_value(JsonWriter& out, const Type& type, const void* value, const void* baseline = nullptr,
                 Fields fields = Fields::changed);

/// Reads either form over `value`, which holds the baseline or else defaults. The record itself, the records directly
/// in it and the elements of a timeline keep the fields that `json` lacks; anything deeper is replaced whole.
/// A float may also be a JSON number, and a vector an array. Throws for an unknown key or a value of the wrong form.
/// Gives the paths of the absent fields that are not sparse.
std::vector<std::string> read_value(Json json, const Type& type, void* value);

/// Reads each item over defaults. They share one `kMaxValueBytes`.
[[nodiscard]] std::vector<Value> read_values(Json array, const Type& type);

/// Gives every field its default, keeping the memory of the lists among them.
void reset_value(const Type& type, void* value);

}  // namespace samestep
