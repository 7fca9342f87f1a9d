/// The shapes and setups of a random world, and the odd trees that they get.
#pragma once

#include "world/meshes.hpp"
#include "world/rng.hpp"

namespace samestep::world {

/// What may be done to a sound tree. The result is valid, but queries need no longer find every polygon.
enum class Oddity : std::uint8_t {
  none,
  missing_children,
  empty_leaves,
  solid_leaves,  ///< Whatever they hold, and some with a value that only looks solid.
  shuffled_leaves,
  leaf_root,
  deep_chain,  ///< Deeper than any tree of the game.
};
inline constexpr std::size_t kOddities = raw(Oddity::deep_chain) + 1;

[[nodiscard]] Tree odd_tree(Rng& rng, Tree tree, Oddity oddity);

/// A turn about z, often by a whole number of right angles.
[[nodiscard]] Quat random_heading(Rng& rng);

/// The id that the next shape added to `world` takes.
[[nodiscard]] ModelId next_shape_id(const World& world);

/// Adds movers, shapes with every oddity, and setups made of them. Gives the models that suit a static.
[[nodiscard]] std::vector<ModelId> add_random_models(Rng& rng, World& world);

}  // namespace samestep::world
