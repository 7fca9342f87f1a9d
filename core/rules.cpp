#include "core/rules.hpp"

#include <array>

namespace samestep {
namespace {

using enum Rule;

/// What the original client and OpenAC have in common.
constexpr Rules kClient =
    flags(steep_terrain_glides, edge_slide_moves, own_walkable_backup, quantum_fifth, unit_sliding_normal, wedge_blocks,
          fresh_cell_list, moves_not_pruned, camera_clips, overhang_crosses_landblocks, doorway_admits_parts,
          true_boxes, objects_first_to_last, sleds_keep_gravity, missiles_never_block, placement_forgets,
          obstacle_contact_slips, tidy_transition, run_rate_800);
constexpr Rules kOnlyOriginal =
    flags(unit_collision_normal, camera_clears_terrain, support_at_corners, ethereal_blocks_placement,
          sleds_glide_on_slopes, placement_pushes_out, obstacle_clip_slips, leash_accumulates);
constexpr Rules kOnlyOpenAc =
    flags(camera_walks_terrain, sleds_glide_on_flats, air_step_full, sea_is_walkable, graze_normal_kept,
          scaled_contact_plane, cells_by_id, slide_without_ground, rounded_limits);

constexpr std::array<NamedRules, 3> kPresets{{
    {"ace", {}},
    {"original", {kClient.bits | kOnlyOriginal.bits}},
    {"openac", {kClient.bits | kOnlyOpenAc.bits}},
}};

constexpr std::array<NamedRules, 30> kNamedRules{{
    {"steep_terrain_glides", flags(steep_terrain_glides)},
    {"edge_slide_moves", flags(edge_slide_moves)},
    {"own_walkable_backup", flags(own_walkable_backup)},
    {"quantum_fifth", flags(quantum_fifth)},
    {"unit_normals", flags(unit_collision_normal, unit_sliding_normal)},
    {"wedge_blocks", flags(wedge_blocks)},
    {"fresh_cell_list", flags(fresh_cell_list)},
    {"moves_not_pruned", flags(moves_not_pruned)},
    {"camera_clips", flags(camera_clips)},
    {"camera_clears_terrain", flags(camera_clears_terrain), flags(camera_walks_terrain)},
    {"overhang_crosses_landblocks", flags(overhang_crosses_landblocks)},
    {"doorway_admits_parts", flags(doorway_admits_parts)},
    {"true_boxes", flags(true_boxes)},
    {"support_at_corners", flags(support_at_corners)},
    {"objects_in_order", flags(objects_first_to_last, ethereal_blocks_placement)},
    {"sleds_accelerate", flags(sleds_keep_gravity, sleds_glide_on_slopes), flags(sleds_glide_on_flats)},
    {"missiles_never_block", flags(missiles_never_block)},
    {"placement_forgets", flags(placement_forgets)},
    {"placement_pushes_out", flags(placement_pushes_out)},
    {"obstacle_slips", flags(obstacle_contact_slips, obstacle_clip_slips)},
    {"tidy_transition", flags(tidy_transition)},
    {"run_rate_800", flags(run_rate_800)},
    {"leash_accumulates", flags(leash_accumulates)},
    {"air_step_full", flags(air_step_full)},
    {"sea_is_walkable", flags(sea_is_walkable)},
    {"graze_normal_kept", flags(graze_normal_kept)},
    {"scaled_contact_plane", flags(scaled_contact_plane)},
    {"cells_by_id", flags(cells_by_id)},
    {"slide_without_ground", flags(slide_without_ground)},
    {"rounded_limits", flags(rounded_limits)},
}};

}  // namespace

std::span<const NamedRules> rule_presets() { return kPresets; }
std::span<const NamedRules> named_rules() { return kNamedRules; }

}  // namespace samestep
