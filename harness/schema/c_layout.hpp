/// Inputs and outputs as the C structs of include/samestep/ops.h.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "harness/schema/type.hpp"

namespace samestep {

/// Zeroed memory for the items of lists, aligned for any of them.
class ListArena {
 public:
  [[nodiscard]] std::byte* allocate(std::size_t bytes);

  /// Ends the life of all that was allocated.
  void clear();

 private:
  std::vector<std::vector<std::uint64_t>> blocks_;
  std::size_t words_used_ = 0;  ///< Of the last block.
};

/// The struct of one type: fields in order and naturally aligned, an optional as `{has_value, value}`, and a list as
/// `{items, count}` in 16 bytes.
class CLayout {
 public:
  [[nodiscard]] static const CLayout& of(const Type& type);

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Changes with the name, order or type of any field within, and with the meaning of any enumerator.
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

  /// Fills a struct that is all zeros.
  void write(const void* value, std::byte* to, ListArena& arena) const;

  /// Throws for an enumerator that does not exist.
  void read(const std::byte* from, void* value) const;

  /// Appends `count` structs to `bytes`, and then the items of their lists, for another process to `link`.
  /// Throws for a list that is absurdly long, or has no items.
  void gather(const std::byte* structs, std::size_t count, std::string& bytes) const;

  /// Points the lists of what `gather` gave at their items. `bytes` is aligned to 8. Throws if it is too short.
  void link(std::span<std::byte> bytes, std::size_t count) const;

 private:
  struct Step {
    enum class Does : std::uint8_t { copy, boolean, enumeration, optional, list };
    Does does{};
    std::size_t in_value = 0;
    std::size_t in_struct = 0;
    std::size_t bytes = 0;  ///< To copy; for an optional, those before its value.
    const Type* type = nullptr;
    const CLayout* element = nullptr;
  };

  explicit CLayout(const Type& type);
  void include(const CLayout& part, std::size_t in_value);
  void gather_lists(const std::byte* from, std::string& bytes) const;
  std::byte* link_run(std::span<std::byte>& rest, std::size_t count) const;
  void link_lists(std::byte* at, std::span<std::byte>& rest) const;

  std::size_t size_ = 0;
  std::size_t alignment_ = 1;
  std::uint64_t hash_ = 0;
  std::vector<Step> steps_;
  std::vector<Step> list_steps_;  ///< Those that lead to a list.
};

}  // namespace samestep
