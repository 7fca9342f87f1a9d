/// The run-time description of an op's input or output. JSON, diffs, shrinking, poisoning, the C layout and Python all
/// walk a `Type` and a `void*`, so each is compiled once however many ops there are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace samestep {

enum class Kind : std::uint8_t {
  boolean,
  integer,      ///< A `std::int32_t`, or with `size` 2 a `std::uint16_t`. Written as a number.
  id,           ///< Unsigned, of `size` 2 or 4. Written in hex.
  flags,        ///< A `std::uint32_t`. Written in hex. `names` has an entry for each bit, empty if it has no name.
  enumeration,  ///< A `std::uint8_t` that indexes `names`. Written by name.
  f32,
  f64,
  floats,    ///< One float for each of `names`, written as one string: a vec, quat, plane, sphere or matrix.
  optional,  ///< Holds 0 or 1 `element`.
  array,     ///< Holds a fixed number. In a record with a field `num_sphere`, that many are written.
  list,      ///< Holds any number.
  timeline,  ///< A list of records, each written as the fields that differ from the one before.
  record,
};

struct Type;

struct Field {
  std::string_view name;
  const Type* type = nullptr;
  std::size_t offset = 0;
  bool sparse = false;  ///< It is left out of JSON when it has the value that a reader would assume.

  [[nodiscard]] void* in(void* record) const { return static_cast<std::byte*>(record) + offset; }
  [[nodiscard]] const void* in(const void* record) const { return static_cast<const std::byte*>(record) + offset; }
};

/// There is one for each C++ type, so types can be told apart by address: `&type == &type_of<Vec>()`.
struct Type {
  Kind kind{};
  std::string_view name;  ///< "vec", "cell_id", "Position". Empty for containers.
  std::size_t size = 0;   ///< Of the C++ object.
  std::vector<std::string_view> names;
  std::vector<Field> fields;
  const Type* element = nullptr;

  void (*construct)(void* memory) = nullptr;
  void (*destroy)(void* value) = nullptr;
  void (*assign)(void* value, const void* from) = nullptr;  ///< Keeps the memory that `value` already has.

  /// Containers only. Elements are contiguous, and an array ignores `resize`.
  std::size_t (*count)(const void* container) = nullptr;
  void (*resize)(void* container, std::size_t count) = nullptr;
  void* (*data)(void* container) = nullptr;

  /// Set for the few records and arrays that JSON writes as one string. `from_text` returns false for a bad one.
  std::string (*to_text)(const void* value) = nullptr;
  bool (*from_text)(void* value, std::string_view text) = nullptr;

  [[nodiscard]] bool is_container() const { return element != nullptr; }
  [[nodiscard]] void* at(void* container, std::size_t i) const {
    return static_cast<std::byte*>(data(container)) + (i * element->size);
  }
  [[nodiscard]] const void* at(const void* container, std::size_t i) const {
    return at(const_cast<void*>(container), i);
  }

  /// Null if the record has no such field.
  [[nodiscard]] const Field* field(std::string_view field_name) const;
};

}  // namespace samestep
