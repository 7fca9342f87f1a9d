/// Which parts of an output are compared. Whatever is compared, is compared by its bits.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/ops/op.hpp"
#include "harness/schema/values.hpp"

namespace samestep {

/// For a port that lacks some of our internals. Below `all`, a value counts only when its valid flag is set, cell lists
/// are sets without placeholders, and of a move's `path` only the positions count.
enum class Scope : std::uint8_t {
  position,  ///< The result, and where the mover or body ends.
  contact,   ///< Also what it met, its flags, its velocity and its cells.
  all,
};

[[nodiscard]] std::string_view name_of(Scope scope);

/// Throws for an unknown name, suggesting the nearest.
[[nodiscard]] Scope scope_named(std::string_view name);

class Comparison {
 public:
  /// Compares everything.
  Comparison() = default;

  /// Each of `ignored` is the end of a field's dotted path, without indices: "cell_array", "contact.sliding_normal".
  /// Throws if no op's output has such a field.
  Comparison(Scope scope, std::vector<std::string> ignored);

  [[nodiscard]] Scope scope() const { return scope_; }
  [[nodiscard]] const std::vector<std::string>& ignored() const { return ignored_; }  ///< Sorted.
  [[nodiscard]] bool compares_everything() const { return scope_ == Scope::all && ignored_.empty(); }

  /// A copy of an output in which all that is not compared is blank. Two outputs agree when these are equal.
  [[nodiscard]] Value compared_part(const Op& op, const void* out) const;

  /// Whether a field such as "ticks[3].origin" is compared, at least in part.
  [[nodiscard]] bool compares(const Op& op, std::string_view field) const;

  /// The fields of the op's output that are never compared, outermost only.
  [[nodiscard]] std::vector<std::string> left_out(const Op& op) const;

  friend bool operator==(const Comparison&, const Comparison&) = default;

 private:
  [[nodiscard]] bool leaves_out(const Type& record, const Field& field, std::string_view path) const;
  void blank_the_rest(const Type& type, void* value, const std::string& path) const;

  Scope scope_ = Scope::all;
  std::vector<std::string> ignored_;
};

/// "ticks[3].origin" gives "ticks.origin".
[[nodiscard]] std::string without_indices(std::string_view field);

}  // namespace samestep
