/// Where the programs that share this physics disagree. With no rule on, the core is ACE.
///
/// docs/rules.md gives each rule's symptom and evidence. A rule that users name, such as `obstacle_slips`, may have
/// several parts here, because the presets take different ones.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/flags.hpp"

namespace samestep {

enum class Rule : std::uint64_t {
  // Where the original client is said to differ from ACE.
  steep_terrain_glides = 1ULL << 0,
  edge_slide_moves = 1ULL << 1,
  own_walkable_backup = 1ULL << 2,
  quantum_fifth = 1ULL << 3,
  unit_collision_normal = 1ULL << 4,
  unit_sliding_normal = 1ULL << 5,
  wedge_blocks = 1ULL << 6,
  fresh_cell_list = 1ULL << 7,
  moves_not_pruned = 1ULL << 8,
  camera_clips = 1ULL << 9,
  camera_clears_terrain = 1ULL << 10,
  overhang_crosses_landblocks = 1ULL << 11,
  doorway_admits_parts = 1ULL << 12,
  true_boxes = 1ULL << 13,
  support_at_corners = 1ULL << 14,
  objects_first_to_last = 1ULL << 15,
  ethereal_blocks_placement = 1ULL << 16,
  sleds_keep_gravity = 1ULL << 17,
  sleds_glide_on_slopes = 1ULL << 18,
  missiles_never_block = 1ULL << 19,
  placement_forgets = 1ULL << 20,
  placement_pushes_out = 1ULL << 21,
  obstacle_contact_slips = 1ULL << 22,
  obstacle_clip_slips = 1ULL << 23,
  tidy_transition = 1ULL << 24,
  run_rate_800 = 1ULL << 25,
  leash_accumulates = 1ULL << 26,

  // Where OpenAC stands alone.
  camera_walks_terrain = 1ULL << 27,
  sleds_glide_on_flats = 1ULL << 28,
  air_step_full = 1ULL << 29,
  sea_is_walkable = 1ULL << 30,
  graze_normal_kept = 1ULL << 31,
  scaled_contact_plane = 1ULL << 32,
  cells_by_id = 1ULL << 33,
  slide_without_ground = 1ULL << 34,
  rounded_limits = 1ULL << 35,
};

using Rules = Flags<Rule>;

/// A preset or a rule, as users name it.
struct NamedRules {
  std::string_view name;
  Rules parts;
  Rules openac_parts;  ///< OpenAC's own form of the rule, which only its preset turns on.
};

[[nodiscard]] constexpr Rules with(Rules rules, const NamedRules& rule) { return {rules.bits | rule.parts.bits}; }
[[nodiscard]] constexpr Rules without(Rules rules, const NamedRules& rule) {
  return {rules.bits & ~(rule.parts.bits | rule.openac_parts.bits)};
}

/// `ace`, `original` and `openac`.
[[nodiscard]] std::span<const NamedRules> rule_presets();

/// Every rule that can be turned on or off by name.
[[nodiscard]] std::span<const NamedRules> named_rules();

/// Those of `rules` that can change the cells in which a static is registered. A loaded world belongs to one setting
/// of them.
[[nodiscard]] constexpr Rules loading_rules(Rules rules) {
  return {rules.bits & flags(Rule::fresh_cell_list, Rule::overhang_crosses_landblocks, Rule::doorway_admits_parts,
                             Rule::true_boxes, Rule::rounded_limits)
                           .bits};
}

/// The least z of a floor's normal: a slope of 48.4 degrees.
[[nodiscard]] constexpr float floor_z(Rules rules) { return rules.has(Rule::rounded_limits) ? 0.6642F : 0.66417414F; }

}  // namespace samestep
