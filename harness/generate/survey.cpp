/// The half of `Survey` that chooses.
#include "harness/generate/survey.hpp"

#include <algorithm>

#include "harness/candidates/built_in.hpp"
#include "world/selection.hpp"

namespace samestep::generate {
namespace {

constexpr std::size_t kCandidates = 24;  // Landblocks that compete for one block.
constexpr std::size_t kBareWeight = 4;
constexpr std::size_t kFullWeight = 100;
constexpr std::size_t kCastSize = 16;
constexpr std::size_t kKeptModels = 1024;

bool meets(const Neighbourhood& place, Need need) {
  switch (need) {
    case Need::room: return !place.rooms.empty();
    case Need::tree: return !place.rooms.empty() || !place.solids.empty();
    case Need::building: return !place.buildings.empty();
    case Need::static_object: return !place.statics.empty();
    default: return true;
  }
}

}  // namespace

Survey::Survey(std::shared_ptr<const world::Source> source, Scene& scene, const std::vector<LandblockId>& landblocks)
    : source_(std::move(source)),
      scene_(scene),
      is_confined_(!landblocks.empty()),
      landblocks_(world::chosen_landblocks(*source_, landblocks)),
      shapes_(source_->shape_ids()),
      setups_(source_->setup_ids()) {
  censuses_.resize(landblocks_.size());
}

bool Survey::has(Need need) {
  if (need == Need::nothing) return true;
  if (need == Need::land_and_model && shapes_.empty() && setups_.empty()) return false;
  return (need == Need::tree && first_loose_tree(0) != nullptr) || first_with(need, 0) != nullptr;
}

const Stage& Survey::set_stage(Rng& rng, Need need) {
  make_room();
  stage_.trees.clear();
  stage_.props.clear();
  stage_.bodies.clear();
  stage_.place = need == Need::nothing ? nullptr : pick_place(rng, need);
  if (stage_.place != nullptr) cast_models(rng);
  if (need != Need::tree) return stage_;

  for (std::size_t i = 0; i < kCastSize; ++i) {
    if (const Piece* loose = first_loose_tree(rng.below(shapes_.size()))) stage_.trees.push_back(loose);
    if (stage_.place == nullptr) continue;
    for (const auto* pieces : {&stage_.place->rooms, &stage_.place->solids}) {
      if (!pieces->empty()) stage_.trees.push_back(&rng.pick(*pieces));
    }
  }
  return stage_;
}

/// 0 if the landblock cannot have what is needed.
std::size_t Survey::weight_of(std::size_t index, Need need) {
  Census& census = censuses_[index];
  if (census.weight == 0) {
    const auto record = source_->landblock(landblocks_[index]);
    const std::size_t rooms = source_->cell_ids(landblocks_[index]).size();
    const std::size_t statics = record->statics.size() + record->buildings.size();
    const bool has_statics = rooms + statics > 0 || !record->scenery.empty() || record->resolved;
    census = {static_cast<std::uint8_t>(std::min(kBareWeight + rooms + (2 * statics), kFullWeight)), rooms > 0,
              !record->buildings.empty(), has_statics};
  }
  if (need == Need::room && !census.has_rooms) return 0;
  if (need == Need::building && !census.has_buildings) return 0;
  if ((need == Need::tree || need == Need::static_object) && !census.has_statics) return 0;
  return census.weight;
}

const Neighbourhood* Survey::first_with(Need need, std::size_t start) {
  for (std::size_t i = 0; i < landblocks_.size(); ++i) {
    const std::size_t index = (start + i) % landblocks_.size();
    if (weight_of(index, need) == 0) continue;
    make_room();
    if (const Neighbourhood& place = neighbourhood(landblocks_[index]); meets(place, need)) return &place;
  }
  return nullptr;
}

const Neighbourhood* Survey::pick_place(Rng& rng, Need need) {
  std::size_t chosen = rng.below(landblocks_.size());
  std::size_t total = 0;
  for (std::size_t i = 0; i < std::min(landblocks_.size(), kCandidates); ++i) {
    const std::size_t index = landblocks_.size() <= kCandidates ? i : rng.below(landblocks_.size());
    const std::size_t weight = weight_of(index, need);
    total += weight;
    if (rng.below(total) < weight) chosen = index;
  }
  return first_with(need, chosen);
}

const Piece* Survey::first_loose_tree(std::size_t start) {
  for (std::size_t i = 0; i < shapes_.size() && !is_confined_; ++i) {
    const Piece& loose = loose_shape(shapes_[(start + i) % shapes_.size()]);
    if (!loose.geometry->polygons.empty()) return &loose;
  }
  return nullptr;
}

void Survey::cast_models(Rng& rng) {
  for (std::size_t i = 0; i < 4 * kCastSize && stage_.bodies.size() < kCastSize && !setups_.empty(); ++i) {
    const ModelId id = rng.pick(setups_);
    const auto [known, is_new] = can_move_.try_emplace(id);
    if (is_new) known->second = !source_->setup(id)->spheres.empty();
    if (known->second) stage_.bodies.push_back(id);
  }
  for (std::size_t i = 0; i < kCastSize; ++i) {
    const bool is_setup = shapes_.empty() || (!setups_.empty() && !rng.one_in(4));
    const bool is_local = is_confined_ && !stage_.place->models.empty();
    const std::vector<ModelId>& models = is_local ? stage_.place->models : is_setup ? setups_ : shapes_;
    if (!models.empty()) stage_.props.push_back(rng.pick(models));
  }
  if (stage_.bodies.empty()) stage_.bodies = stage_.props;
}

void Survey::make_room() {
  bound_memory(scene_);
  if (neighbourhoods_.size() <= kKeptLandblocks && loose_shapes_.size() + can_move_.size() <= kKeptModels) return;
  neighbourhoods_.clear();
  loose_shapes_.clear();
  room_geometries_.clear();
  can_move_.clear();
}

}  // namespace samestep::generate
