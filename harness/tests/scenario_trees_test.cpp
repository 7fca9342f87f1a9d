/// The cases of fixtures/trees/, on the town's `edge-*` shapes. Each answer is worked out here from the rules of the
/// descent, so that the recorded files hold more than whatever the code once gave.

#include "harness/ops/trees.hpp"
#include "harness/tests/scenario_stage.hpp"

namespace samestep::scenario {
namespace {

// But for the last four, each is a floor of 4 m by 4 m at z = 0.
constexpr TreeId kNullPos{ModelId{0x01000044}};     ///< Its polygon is behind the floor's plane; in front is nothing.
constexpr TreeId kNullNeg{ModelId{0x01000045}};     ///< The other way round.
constexpr TreeId kNullBoth{ModelId{0x01000046}};    ///< Behind the plane is a node without children.
constexpr TreeId kDuplicates{ModelId{0x01000049}};  ///< Three times the floor: 2 in front, and 1, 0, 1, 2 behind.
constexpr TreeId kCoplanar{ModelId{0x0100004A}};    ///< One leaf of 4, 3, 1, 2, 0, of which 4 faces down.
constexpr TreeId kTiles{ModelId{0x0100004E}};       ///< Four tiles in four leaves, the north-eastern first.
constexpr TreeId kValleyOneLeaf{ModelId{0x0100004C}};    ///< Two mirrored slopes, listed as 1, 0.
constexpr TreeId kValleyTwoLeaves{ModelId{0x0100004D}};  ///< The same, with 0 on the positive side.
constexpr TreeId kChain128{ModelId{0x01000050}};         ///< Narrow treads, each a level deeper along `pos`.
constexpr TreeId kChain256{ModelId{0x01000051}};         ///< The same along `neg`.
constexpr CellId kRoom{0xA9B40100};                      ///< Its floor is at z = 0.

constexpr Vec kDown{0, 0, -0.25F};
constexpr float kProbeRadius = 0.5F;
constexpr float kReach = kProbeRadius - kEpsilon;
constexpr int kNothing = -1;

float just_below(float value) { return std::nextafter(value, -1.0F); }
int number_of(std::optional<PolygonId> polygon) { return polygon ? raw(*polygon) : kNothing; }

template <class Out, class In>
Out kept(const std::string& name, std::string_view op, const In& in) {
  Stage stage = Stage::town();
  stage.keep("trees/" + name, op, &in);
  return stage.ask<Out>(op, in);
}

int touched(const std::string& name, TreeId tree, Vec centre, float radius = kProbeRadius) {
  const auto out = kept<TouchingOut>(name, "find_touching", TreeMoveIn{tree, {centre, radius}, kDown});
  CHECK(out.result == out.polygon.has_value());
  return number_of(out.polygon);
}

/// Whether the centre of a sphere too small to touch anything is in a solid.
bool is_solid(const std::string& name, TreeId tree, Vec centre) {
  return kept<Result<bool>>(name, "hits_solid", HitsSolidIn{tree, {centre, 0.25F}, true}).result;
}

WalkableOut rested(const std::string& name, TreeId tree, Vec centre) {
  return kept<WalkableOut>(name, "find_walkable", FindWalkableIn{tree, {centre, kProbeRadius}, kDown, kUp, 0.5F, 1});
}

TEST_CASE("tree fixtures: a missing child is an empty leaf, and its sibling is still visited") {
  CHECK(touched("null-pos-straddled", kNullPos, {0, 0, 0.25F}) == 0);
  CHECK(touched("null-neg-straddled", kNullNeg, {0, 0, -0.25F}) == 0);
  CHECK_FALSE(is_solid("null-pos-entered", kNullPos, {0, 0, 1}));
  CHECK(is_solid("null-pos-sibling-solid", kNullPos, {0, 0, -1}));
  CHECK_FALSE(is_solid("null-neg-entered", kNullNeg, {0, 0, -1}));
  const WalkableOut out = rested("null-both", kNullBoth, {0, 0, 0.375F});
  CHECK(number_of(out.polygon) == 0);
  CHECK(out.sphere.center.z == kProbeRadius);
  CHECK(out.walk_interp == 0.5F);
}

TEST_CASE("tree fixtures: a centre on a plane is in front for one query and behind for another") {
  const Sphere on_floor{{}, kProbeRadius};
  CHECK(kept<SolidPolygonOut>("on-plane-is-behind", "find_solid_polygon",
                              SolidPolygonIn{kNullPos, on_floor, kProbeRadius, true})
            .center_solid);
  // Beside the floor, so that only the solid behind its plane can be hit.
  CHECK_FALSE(is_solid("on-plane-is-in-front", kNullPos, {2.5F, 0, 0}));
  CHECK(is_solid("on-plane-an-ulp-behind", kNullPos, {2.5F, 0, just_below(0)}));

  const auto is_in_room = [](const std::string& name, float z) {
    return kept<Result<bool>>(name, "point_in_cell_tree", CellTreePointIn{kRoom, {-3, 0, z}}).result;
  };
  CHECK(is_in_room("on-plane-of-room-by-epsilon", -kEpsilon));
  CHECK_FALSE(is_in_room("on-plane-of-room-past-epsilon", just_below(-kEpsilon)));
}

TEST_CASE("tree fixtures: at its radius less epsilon a sphere is clear of a plane, and an ulp nearer it is not") {
  CHECK(touched("radius-equal", kNullPos, {0, 0, kReach}) == kNothing);
  CHECK(touched("radius-an-ulp-nearer", kNullPos, {0, 0, just_below(kReach)}) == 0);

  const auto containment = [](const std::string& name, float z) {
    return kept<Result<Containment>>(name, "sphere_in_cell_tree", CellTreeSphereIn{kRoom, {{-3, 0, z}, kProbeRadius}})
        .result;
  };
  const float reach = kProbeRadius + CellTree::kSphereMargin;
  CHECK(containment("radius-equal-of-room", -reach) == Containment::outside);
  CHECK(containment("radius-of-room-an-ulp-nearer", -just_below(reach)) == Containment::partly_inside);
}

TEST_CASE("tree fixtures: of polygons at equal distances, the first in traversal order is hit") {
  CHECK(touched("equal-distance-one-leaf", kValleyOneLeaf, {0, 0, 0.25F}) == 1);
  CHECK(touched("equal-distance-two-leaves", kValleyTwoLeaves, {0, 0, 0.25F}) == 0);
  CHECK(number_of(rested("equal-distance-tiles", kTiles, {0, 0, 0.375F}).polygon) == 0);
  const auto impact = kept<ImpactOut>("equal-distance-impact", "time_of_impact",
                                      TreeMoveIn{kValleyOneLeaf, {{0, 0, 0.625F}, kProbeRadius}, kDown});
  CHECK(number_of(impact.polygon) == 1);
  CHECK(impact.time == 1);
}

TEST_CASE("tree fixtures: a leaf is tested in the order of its list, not of its ids") {
  const Vec over_all{0.25F, -0.25F, 0.375F};
  CHECK(touched("leaf-order-first-hit", kCoplanar, over_all) == 3);  // 4 is only grazed, from behind.
  CHECK(number_of(rested("leaf-order-first-ground", kCoplanar, over_all).polygon) == 3);
  const auto overlap =
      kept<OverlapOut>("leaf-order-overlap", "static_overlap", StaticOverlapIn{kCoplanar, {over_all, kProbeRadius}});
  CHECK(number_of(overlap.polygon) == 4);
  CHECK(touched("leaf-order-pos-before-neg", kDuplicates, over_all) == 2);
}

TEST_CASE("tree fixtures: the last leaf of a deep tree is reached") {
  CHECK(touched("deep-128-along-pos", kChain128, {4.04F, 0, 0.53F}, 0.02F) == 128);
  CHECK(touched("deep-256-along-neg", kChain256, {8.04F, 0, 1.18F}, 0.02F) == 256);
}

}  // namespace
}  // namespace samestep::scenario
