#include "harness/tests/scenario_stage.hpp"

#include <algorithm>
#include <cstdlib>

#include "harness/candidates/built_in.hpp"
#include "harness/cases/case.hpp"
#include "harness/schema/diff.hpp"
#include "platform/files.hpp"
#include "testing/support.hpp"

namespace samestep::scenario {
namespace {

/// Fills in why a move ended where it did.
class Witness final : public Tracer {
 public:
  Witness(Engine& engine, Move& move) : engine_(engine), move_(move) { engine.set_tracer(this); }
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;
  ~Witness() override { engine_.set_tracer(nullptr); }

  void enter(const Call& call, const Transition& /*t*/) override { open_.push_back(call); }

  void leave(const Returned& result, const Transition& t) override {
    const Call call = open_.back();
    open_.pop_back();
    if (call.step == Step::step_up && std::get<bool>(result)) ++move_.steps_up;
    if (call.step == Step::find_collisions && std::get<Outcome>(result) != Outcome::ok && !t.path.step_down &&
        !t.path.check_walkable) {
      move_.blocker = {call.shape, call.cell};
    }
  }

 private:
  Engine& engine_;
  Move& move_;
  std::vector<Call> open_;
};

}  // namespace

const Move* Walk::first_hit() const {
  const auto found = std::ranges::find_if(moves, &Move::hit);
  return found == moves.end() ? nullptr : &*found;
}

bool Walk::never_left_the_ground() const {
  return std::ranges::all_of(moves, [](const Move& move) { return move.out.mover_state.has(MoverFlag::on_walkable); });
}

int Walk::steps_up() const {
  int steps = 0;
  for (const Move& move : moves) steps += move.steps_up;
  return steps;
}

Stage::Stage(OpenWorld world, Rules rules)
    : world_(std::move(world)),
      rules_(rules),
      graph_(open_engine({"graph", rules}, world_)),
      flat_(open_engine({"flat", rules}, world_)) {}

Stage Stage::town(Rules rules) { return Stage(testing::town(), rules); }

void Stage::ask_both(std::string_view op_name, const void* in, void* graph_out, void* flat_out) {
  const Op& op = op_named(op_name);
  op.run(*graph_, in, graph_out);
  op.run(*flat_, in, flat_out);
  const std::vector<Difference> apart = differences(*op.output, graph_out, flat_out);
  REQUIRE_MESSAGE(apart.empty(), "graph and flat differ in ", apart.front().path);
}

Traveller Stage::stand(Traveller mover, CellId cell, Vec origin) {
  PlacementIn in{.objects = objects};
  mover.plan_placement({cell, origin}, false, in);
  mover.follow(ask<MoveOut>("placement", in), rules_);
  REQUIRE(mover.is_grounded());
  REQUIRE(is_near(mover.position.origin, origin, 0.02F));
  return mover;
}

Move Stage::move(Traveller& mover, Vec offset) {
  Move move{.in = {.objects = objects}};
  mover.plan_move(mover.position.origin + offset, move.in);
  const Witness witness(*graph_, move);
  move.out = ask<MoveOut>("transition", move.in);
  mover.follow(move.out, rules_);
  return move;
}

Walk Stage::walk(Traveller& mover, Vec each, int moves, bool stop_at_hit) {
  Walk walk{.cells = {mover.position.cell}};
  for (int i = 0; i < moves; ++i) {
    walk.moves.push_back(move(mover, each));
    if (mover.position.cell != walk.cells.back()) walk.cells.push_back(mover.position.cell);
    if (stop_at_hit && walk.moves.back().hit()) break;
  }
  return walk;
}

Walk Stage::walk(Traveller& mover, Vec each, int moves) { return walk(mover, each, moves, false); }

Walk Stage::walk_until_hit(Traveller& mover, Vec each, int most_moves) { return walk(mover, each, most_moves, true); }

void Stage::keep(const std::string& name, std::string_view op_name, const void* in) {
  const Op& op = op_named(op_name);
  Case kept(op, in);
  kept.id = name.substr(name.find('/') + 1);
  kept.rules = rules_;
  kept.output.emplace(*op.output);
  op.run(*graph_, in, kept.output->get());
  JsonWriter text(JsonLayout::indented);
  CaseCodec(world_).write(text, kept);

  const std::filesystem::path file = testing::project_file("fixtures/" + name + ".json");
  if (std::getenv("SAMESTEP_WRITE_FIXTURES") != nullptr) write_file_atomically(file, text.text() + "\n");
  std::string stored = read_text_file(file);
  std::erase(stored, '\r');
  CHECK_MESSAGE(stored == text.text() + "\n", name, " is out of date: see fixtures/README.md");
}

Rules original_rules() { return parse_rules("original"); }

bool is_near(Vec found, Vec expected, float metres) {
  if (length(found - expected) <= metres) return true;
  MESSAGE("(", found.x, ", ", found.y, ", ", found.z, ") is not near (", expected.x, ", ", expected.y, ", ", expected.z,
          ")");
  return false;
}

}  // namespace samestep::scenario
