#include "harness/generate/generator.hpp"

#include <algorithm>
#include <utility>

#include "harness/candidates/built_in.hpp"
#include "harness/generate/boundary.hpp"
#include "harness/generate/rarities.hpp"
#include "harness/generate/recipe.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

using namespace generate;

constexpr Budget kByType{Need::nothing, {256, 2}, 4};
constexpr std::size_t kWildOdds = 128;
constexpr std::size_t kBlocksPerRarity = 4;
constexpr int kTriesToDraw = 8;

/// In a large world so many blocks in a row share a landblock, since loading one takes longer than a block does.
constexpr std::uint64_t kBlocksPerVisit = 8;

/// Of the low ops, one block in so many is steered by `other_rules`, or it would find no boundary in the code behind
/// them.
constexpr std::uint64_t kBlocksPerOther = 4;

/// Those of `original` that need no second copy of the world.
Rules other_rules() {
  const Rules original = parse_rules("original");
  return {original.bits & ~loading_rules(original).bits};
}

/// How many variations in a row may fail to raise the reach of a case's leftovers. The higher, the rarer.
int patience_for(int reach) { return 32 + (8 * reach); }

/// Null for an op whose input is drawn by its type alone.
const Recipe* recipe_of(const Op& op) {
  static const std::vector<Recipe> kRecipes = [] {
    std::vector<Recipe> all;
    for (const auto table : {polygon_recipes, tree_recipes, obstacle_recipes, dispatcher_recipes, cell_recipes,
                             move_recipes, movement_recipes}) {
      for (Recipe& recipe : table()) all.push_back(std::move(recipe));
    }
    return all;
  }();
  const Recipe* general = nullptr;
  for (const Recipe& recipe : kRecipes) {
    if (recipe.input != op.input->name) continue;
    if (recipe.op == op.name) return &recipe;
    if (recipe.op.empty()) general = &recipe;
  }
  return general;
}

const Budget& budget_of(const Op& op) {
  const Recipe* recipe = recipe_of(op);
  return recipe != nullptr ? recipe->budget : kByType;
}

/// FNV-1a. An op's cases hang on its name, so that adding an op changes no other's.
std::uint64_t key_of(std::string_view name) {
  std::uint64_t key = 0xCBF29CE484222325ULL;
  for (const char letter : name) key = (key ^ static_cast<unsigned char>(letter)) * 0x100000001B3ULL;
  return key;
}

}  // namespace

struct Generator::State {
  /// A case of this block that went a way that none before it did.
  struct Seed {
    std::size_t index = 0;
    Signature signature = 0;
  };

  State(const OpenWorld& world, const std::vector<LandblockId>& landblocks)
      : engine(world.graph(), {}),
        other_engine(world.graph(), other_rules()),
        survey(world.shared_source(), engine.scene(), landblocks),
        takes_rarities(landblocks.empty() && survey.is_small()) {}

  /// Draws until the graph does not refuse the case. Gives the reach of its leftovers, if it can be varied.
  int add_drawn(Context& context, const Op& op, const Recipe* recipe, Values& inputs, std::size_t index) {
    void* in = inputs[index];
    for (int attempt = 0; attempt < kTriesToDraw; ++attempt) {
      recipe != nullptr ? recipe->draw(context, in) : draw_any(context.rng, *op.input, in);
      const bool is_wild = context.rng.one_in(kWildOdds);
      if (is_wild) tweaker.make_wild(context.rng, *op.input, in, op.layer >= Layer::placements);
      const std::optional<Signature> signature = probe.run(in);
      if (!signature) continue;
      if (is_wild) return 0;
      if (recipe != nullptr && recipe->follow != nullptr) recipe->follow(context, probe.output());
      latest = {index, *signature};
      if (probe.was_novel()) seeds.push_back(latest);
      return recipe != nullptr && recipe->vary != nullptr ? probe.leftovers().reach() : 0;
    }
    return 0;
  }

  /// Begins some blocks with a rarity, as a seed, if the world has its models. Gives the index after it.
  std::size_t add_rarity(Rng& rng, const Op& op, Values& inputs) {
    const std::span<const Value> choices = rarities_of(op);
    if (!takes_rarities || choices.empty() || inputs.size() == 0 || !rng.one_in(kBlocksPerRarity)) return 0;
    op.input->assign(inputs[0], rng.pick(choices).get());
    const std::optional<Signature> signature = probe.run(inputs[0]);
    if (!signature) return 0;
    latest = {0, *signature};
    seeds.push_back(latest);
    return 1;
  }

  /// Varies the case before `index`, and goes on from each variation whose leftovers reach no less far. It adds those
  /// in which they reach further, and some of the others. Gives the index after them.
  std::size_t add_variations(Context& context, const Recipe& recipe, Values& inputs, std::size_t index, int reach) {
    const Type& type = inputs.type();
    Value best(type, inputs[index - 1]);
    for (int tries_left = patience_for(reach); tries_left > 0 && index < inputs.size(); --tries_left) {
      type.assign(inputs[index], best.get());
      recipe.vary(context, inputs[index]);
      const int found = probe.run(inputs[index]) ? probe.leftovers().reach() : 0;
      if (found < reach) continue;
      type.assign(best.get(), inputs[index]);
      if (found > reach) tries_left = patience_for(found);
      if (found > reach || context.rng.one_in(4)) ++index;
      reach = found;
    }
    return index;
  }

  /// Adds the two sides of a boundary near an earlier case, and at times closer pairs, as far as there is room.
  /// Gives the index after them.
  std::size_t add_boundaries(Rng& rng, const Type& type, Values& inputs, std::size_t index, Seed seed) {
    for (bool is_close = false; index < inputs.size() && !(is_close && rng.one_in(2)); is_close = true) {
      type.assign(inputs[index], inputs[seed.index]);
      const auto boundary = tweaker.find_boundary(rng, probe, type, inputs[index], seed.signature, is_close);
      if (!boundary) break;
      if (index + 1 < inputs.size()) {
        *boundary->value = boundary->other_side;
        type.assign(inputs[index + 1], inputs[index]);
      }
      *boundary->value = boundary->one_side;
      seed.index = index;
      index += 2;
    }
    return index;
  }

  Engine engine;
  Engine other_engine;
  Survey survey;
  bool takes_rarities;  ///< Not where they would stray from the given landblocks, or have one loaded for them alone.
  Probe probe;
  Tweaker tweaker;
  Crowd crowd;
  std::vector<Seed> seeds;
  Seed latest;
};

OpShare share_of(const Op& op) { return budget_of(op).share; }

Generator::Generator(const OpenWorld& world, const std::vector<LandblockId>& landblocks)
    : state_(std::make_unique<State>(world, landblocks)) {}

Generator::~Generator() = default;

bool Generator::can_make(const Op& op) { return state_->survey.has(budget_of(op).need); }

void Generator::make_block(const Op& op, std::uint64_t seed, std::uint64_t block, std::size_t count, Values& inputs) {
  State& state = *state_;
  const Recipe* recipe = recipe_of(op);
  const Budget& budget = budget_of(op);
  if (!inputs.holds(*op.input)) inputs = Values(*op.input);
  inputs.resize(std::min(count, budget.share.block_size));

  Rng where = state.survey.is_small() ? Rng{seed, block, key_of(op.name), 0} : Rng{seed, block / kBlocksPerVisit};
  const Stage& stage = state.survey.set_stage(where, budget.need);
  if (budget.need != Need::nothing && stage.place == nullptr && stage.trees.empty()) {
    throw Error(formatted("the world has nothing that {} could ask about", op.name));
  }
  Context context{Rng{seed, block, key_of(op.name)}, state.engine, stage, state.crowd};
  state.engine.scene().clear_objects();
  state.crowd.disperse();
  const bool is_other = op.layer <= Layer::trees && block % kBlocksPerOther == kBlocksPerOther - 1;
  bound_memory(state.other_engine.scene());
  state.probe.start(op, is_other ? state.other_engine : state.engine);
  state.seeds.clear();

  for (std::size_t made = state.add_rarity(context.rng, op, inputs); made < inputs.size();) {
    if (budget.boundary_odds > 0 && !state.seeds.empty() && context.rng.one_in(budget.boundary_odds)) {
      const State::Seed from = context.rng.one_in(2) ? state.latest : context.rng.pick(state.seeds);
      made = state.add_boundaries(context.rng, *op.input, inputs, made, from);
    } else {
      const int reach = state.add_drawn(context, op, recipe, inputs, made++);
      if (reach > 0) made = state.add_variations(context, *recipe, inputs, made, reach);
      if (std::exchange(context.wants_boundary, false) && !state.seeds.empty()) {
        made = state.add_boundaries(context.rng, *op.input, inputs, made, state.latest);
      }
    }
  }
}

}  // namespace samestep
