/// An op is one kind of question: a tree query, a cell list, a whole move.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "harness/schema/type.hpp"

namespace samestep {

class Engine;

/// The ladder that a port climbs. Each rung needs only those below it.
enum class Layer : std::uint8_t {
  arithmetic,
  polygons,
  obstacles,
  terrain,
  trees,
  cells,
  transitions,
  placements,
  trajectories,
  movement,
};

[[nodiscard]] std::string_view name_of(Layer layer);

/// What an op's answer depends on, beyond its input and the rules.
enum class Reads : std::uint8_t {
  nothing,
  land,     ///< The world, but through code that `graph` and `flat` share.
  storage,  ///< The trees or portals, so that `graph` and `flat` run different code.
};

/// A value as 32-bit words, with every NaN made the same. Two values are equal, to the bit, when their words are.
using Words = std::vector<std::uint32_t>;

struct Op {
  std::string_view name;
  std::string_view summary;  ///< One sentence.
  Layer layer{};
  Reads reads{};
  const Type* input = nullptr;
  const Type* output = nullptr;

  /// Answers one case, overwriting all of `out`. Throws a `Refusal` for an input that has no answer.
  void (*run)(Engine& engine, const void* in, void* out) = nullptr;

  /// Appends an output to `words`, for comparing and hashing.
  void (*encode)(const void* out, Words& words) = nullptr;

  /// A short, static name for what came of a case, such as "path 5: slid". Empty for an op with only numbers to give.
  std::string_view (*outcome)(const void* in, const void* out) = nullptr;

  /// For an op that changes state, fills `out` with the state before the call, against which JSON lists only changes:
  /// a sparse field of `out`, or of a record directly in `out`, is assumed to keep this value. A timeline gets one
  /// element, the state before its first. Null for other ops, whose sparse fields are assumed to be at their defaults.
  void (*baseline)(Engine& engine, const void* in, void* out) = nullptr;
};

/// In order of layer.
[[nodiscard]] std::span<const Op> all_ops();

/// Throws for an unknown name, suggesting the nearest.
[[nodiscard]] const Op& op_named(std::string_view name);

/// The ops that a comma-separated list of op and layer names stands for, in order of layer. "all" is every op.
[[nodiscard]] std::vector<const Op*> select_ops(std::string_view names);

}  // namespace samestep
