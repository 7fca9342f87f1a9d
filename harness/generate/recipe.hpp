/// How the cases of one op are drawn. An op without a recipe gets values that suit the types of its fields.
#pragma once

#include <functional>

#include "harness/generate/context.hpp"
#include "harness/generate/generator.hpp"

namespace samestep::generate {

/// What the ops of one kind and cost have in common.
struct Budget {
  Need need{};
  OpShare share;
  std::size_t boundary_odds = 0;  ///< One draw in so many is a search for a boundary, which costs some 30 runs.
};

/// For a cheap op that reads no world.
inline constexpr Budget kWorldless{Need::nothing, {512, 10}, 6};

struct Recipe {
  std::string_view input;  ///< The name of the input type that it fills.
  std::string_view op;     ///< Empty if it serves every op with that input that has no recipe of its own.
  Budget budget;
  std::function<void(Context&, void* in)> draw;

  /// If set, it is shown the graph's answer to each case that was drawn.
  void (*follow)(Context&, const void* out) = nullptr;

  /// If set, it makes small changes to a case that has `Leftovers`, in search of one where they reach further.
  void (*vary)(Context&, void* in) = nullptr;
};

/// `draw` is handed an input whose fields are at their defaults.
template <class In>
[[nodiscard]] Recipe recipe(const Budget& budget, void (*draw)(Context&, In&), std::string_view op = {}) {
  return {FieldList<In>::kName, op, budget, [draw](Context& context, void* in) {
            reset(*static_cast<In*>(in));
            draw(context, *static_cast<In*>(in));
          }};
}

[[nodiscard]] std::vector<Recipe> polygon_recipes();
[[nodiscard]] std::vector<Recipe> tree_recipes();
[[nodiscard]] std::vector<Recipe> obstacle_recipes();
[[nodiscard]] std::vector<Recipe> dispatcher_recipes();
[[nodiscard]] std::vector<Recipe> cell_recipes();
[[nodiscard]] std::vector<Recipe> move_recipes();
[[nodiscard]] std::vector<Recipe> movement_recipes();

}  // namespace samestep::generate
