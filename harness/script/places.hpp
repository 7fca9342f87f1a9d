/// The names that a script gives to places and models of a world. For harness/script/ only.
#pragma once

#include "core/scene/scene.hpp"
#include "harness/script/words.hpp"
#include "harness/world.hpp"

namespace samestep::script {

class Gazetteer {
 public:
  explicit Gazetteer(const OpenWorld& world) : world_(world), scene_(world.graph(), {}) {}

  /// A site, a cell and a point, or `start` if there is one; then any offsets and headings.
  [[nodiscard]] Position read_place(WordReader& words, const std::optional<Position>& start);

  /// By its name or id.
  [[nodiscard]] const Model& model_named(std::string_view word);

 private:
  [[nodiscard]] Position read_anchor(WordReader& words, const std::optional<Position>& start);

  const OpenWorld& world_;
  Scene scene_;
};

/// Degrees, or a point of the compass.
[[nodiscard]] float read_heading(WordReader& words);

}  // namespace samestep::script
