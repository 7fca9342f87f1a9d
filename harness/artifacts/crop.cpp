#include "harness/artifacts/crop.hpp"

#include <algorithm>
#include <set>

#include "core/scene/engine.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/ops/state.hpp"
#include "harness/shrink/edits.hpp"
#include "platform/error.hpp"
#include "world/selection.hpp"

namespace samestep {
namespace {

using world::World;

/// What a case touches, as the built-in graph runs it.
struct Footprint {
  std::set<LandblockId> landblocks;  ///< Those that the world has.
  std::set<std::uint32_t> ids;       ///< Of cells and of models.
};

/// Notes what one engine asks of an atlas, and the cells that its moves list.
class Watcher final : public Atlas, public Tracer {
 public:
  Watcher(std::shared_ptr<const Atlas> atlas, Footprint& footprint) : atlas_(std::move(atlas)), footprint_(footprint) {}

  std::shared_ptr<const Landblock> landblock(LandblockId id) const override {
    auto found = atlas_->landblock(id);
    if (found) footprint_.landblocks.insert(id);
    return found;
  }

  std::shared_ptr<const Model> model(ModelId id) const override {
    footprint_.ids.insert(raw(id));
    return atlas_->model(id);
  }

  void enter(const Call& call, const Transition& t) override {
    footprint_.ids.insert({raw(call.cell), raw(t.path.check_pos.cell)});
  }

  void leave(const Returned& /*result*/, const Transition& t) override {
    list_cells(t.cell_array, listed_);
    for (const ListedCell& cell : listed_) footprint_.ids.insert(raw(cell.key));
  }

 private:
  std::shared_ptr<const Atlas> atlas_;
  Footprint& footprint_;
  std::vector<ListedCell> listed_;
};

Footprint footprint_of(const Pair& pair, const OpenWorld& world, const AnsweredCase& answered) {
  Footprint footprint;
  std::vector<Value> inputs(answered.earlier().begin(), answered.earlier().end());
  inputs.push_back(answered.input);
  for (const Value& input : inputs) footprint.ids.merge(ids_in(input));
  for (const Reply* reply : {&answered.reference, &answered.candidate}) footprint.ids.merge(ids_in(reply->output));
  const auto candidate = pair.candidate->built_in();
  for (const Rules rules : {pair.reference_rules(), candidate ? candidate->rules : pair.reference_rules()}) {
    const auto watcher = std::make_shared<Watcher>(world.graph(rules), footprint);
    Engine engine(watcher, rules);
    engine.set_tracer(watcher.get());
    for (const Value& input : inputs) {
      try {
        answered.op->run(engine, input.get(), Value(*answered.op->output).get());
      } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): a refused case needs what it touched up to there.
      }
    }
  }
  return footprint;
}

std::set<LandblockId> with_neighbours(const std::set<LandblockId>& landblocks, const world::Source& source) {
  std::set<LandblockId> wider;
  for (const LandblockId id : landblocks) {
    for (int column = std::max(column_of(id) - 1, 0); column <= column_of(id) + 1; ++column) {
      for (int row = std::max(row_of(id) - 1, 0); row <= row_of(id) + 1; ++row) {
        if (source.landblock(landblock_at(column, row))) wider.insert(landblock_at(column, row));
      }
    }
  }
  return wider;
}

template <class Record, class Id>
bool has_record(const std::vector<Record>& records, Id id) {
  return std::any_of(records.begin(), records.end(), [id](const Record& record) { return record.id == id; });
}

/// Does nothing for an id that is no model of the source.
void add_model(World& crop, const world::Source& source, ModelId id) {
  if (is_shape(id) && !has_record(crop.shapes, id)) {
    if (const auto shape = source.shape(id)) crop.shapes.push_back(*shape);
  }
  if (!is_setup(id) || has_record(crop.setups, id)) return;
  if (const auto setup = source.setup(id)) {
    crop.setups.push_back(*setup);
    for (const ModelId part : setup->parts) add_model(crop, source, part);
  }
}

/// Cuts crops of several widths for one case.
class Cropper {
 public:
  Cropper(OpenWorld world, Rules rules, Footprint footprint)
      : world_(std::move(world)), rules_(rules), footprint_(std::move(footprint)) {}

  /// The landblocks as their records give them, to be loaded again.
  [[nodiscard]] World plain(const std::set<LandblockId>& landblocks) const {
    const world::Source& source = world_.source();
    World crop = landblocks.empty()
                     ? World{.land_heights = source.land_heights(), .provenance = source.info().provenance}
                     : world::read_whole(source, {landblocks.begin(), landblocks.end()});
    crop.sites.clear();
    crop.names = {};
    for (const std::uint32_t id : footprint_.ids) add_model(crop, source, ModelId{id});
    return crop;
  }

  /// The landblocks with the statics that loading the whole world gave them.
  [[nodiscard]] World resolved(const std::set<LandblockId>& landblocks) const {
    World crop = plain(landblocks);
    for (CellRecord& room : crop.cells) {
      room.statics.clear();
      room.flags &= ~CellRecord::kHasStatics;
    }
    for (LandblockRecord& record : crop.landblocks) {
      record.statics.clear();
      record.scenery.clear();
      record.resolved.emplace();
      const std::shared_ptr<const Landblock> loaded = world_.graph(rules_)->landblock(record.id);
      for (const auto& each : loaded->statics) {
        const ModelId model = each->model->setup.id;
        record.resolved->push_back({each->name, model, each->object.position, each->object.scale, each->cells});
        add_model(crop, world_.source(), model);
      }
    }
    return crop;
  }

  /// Only the touched cells with their statics, and the rooms that those open on to.
  [[nodiscard]] World tight() const {
    World crop = resolved(footprint_.landblocks);
    const auto is_touched = [&](CellId id) { return footprint_.ids.contains(raw(id)); };
    std::set<CellId> next_door;
    for (const CellRecord& room : crop.cells) {
      if (!is_touched(room.id)) continue;
      for (const PortalRecord& portal : room.portals)
        next_door.insert(cell_in(landblock_of(room.id), portal.other_cell));
    }
    remove_rooms(crop, [&](CellId id) { return !is_touched(id) && !next_door.contains(id); });
    for (LandblockRecord& record : crop.landblocks) {
      std::erase_if(*record.resolved, [&](const ResolvedStatic& object) {
        return std::none_of(object.cells.begin(), object.cells.end(), is_touched);
      });
    }
    return crop;
  }

  /// From the narrowest to the widest. An op that asks what loading gave gets none in which that is settled already.
  [[nodiscard]] std::vector<std::function<World()>> widths(const Op& op) const {
    const auto wider = [this] { return with_neighbours(footprint_.landblocks, world_.source()); };
    std::vector<std::function<World()>> crops;
    if (!is_world_op(op)) {
      crops.emplace_back([this] { return tight(); });
      crops.emplace_back([this] { return resolved(footprint_.landblocks); });
      crops.emplace_back([this, wider] { return resolved(wider()); });
    }
    crops.emplace_back([this] { return plain(footprint_.landblocks); });
    crops.emplace_back([this, wider] { return plain(wider()); });
    crops.emplace_back([this, wider] { return plain(with_neighbours(wider(), world_.source())); });
    return crops;
  }

  [[nodiscard]] OpenWorld open(World crop) const {
    remove_unused(crop, footprint_.ids);
    return open_in_memory(std::move(crop));
  }

  [[nodiscard]] OpenWorld fallback() const { return open(resolved(footprint_.landblocks)); }

 private:
  OpenWorld world_;
  Rules rules_;
  Footprint footprint_;
};

/// An implementation, and the reply that it must give in a crop.
struct Witness {
  std::shared_ptr<const Implementation> implementation;
  Reply reply;
};

std::vector<Witness> witnesses_of(const Pair& pair, const OpenWorld& world, const AnsweredCase& answered) {
  std::vector<Witness> witnesses;
  if (pair.reference->takes_any_world()) witnesses.push_back({pair.reference, answered.reference});
  // What a side leaks depends on the life of its process, and not on the world.
  if (pair.candidate->takes_any_world() && answered.earlier().empty()) {
    witnesses.push_back({pair.candidate, answered.candidate});
  }
  if (witnesses.empty()) {
    const auto graph = built_in("graph");
    witnesses.push_back({graph, ask(*graph->start(world), *answered.op, answered.input)});
  }
  return witnesses;
}

}  // namespace

Crop crop_for(const Pair& pair, const OpenWorld& world, const AnsweredCase& answered) {
  if (answered.op->reads == Reads::nothing) return {open_in_memory({}), true};
  const Cropper cropper(world, pair.reference_rules(), footprint_of(pair, world, answered));
  const std::vector<Witness> witnesses = witnesses_of(pair, world, answered);
  for (const auto& cut : cropper.widths(*answered.op)) {
    try {
      const OpenWorld crop = cropper.open(cut());
      const auto agrees = [&](const Witness& witness) {
        return same_reply(ask(*witness.implementation->start(crop), *answered.op, answered.input), witness.reply);
      };
      if (std::all_of(witnesses.begin(), witnesses.end(), agrees)) return {crop, true};
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a side cannot load this crop, but may load the next.
    }
  }
  return {cropper.fallback(), false};
}

}  // namespace samestep
