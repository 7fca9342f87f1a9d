/// The targets whose input holds a world file.

#include "fuzz/hamlet.hpp"
#include "fuzz/mutators.hpp"
#include "fuzz/target.hpp"
#include "harness/artifacts/replay.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/shrink/edits.hpp"
#include "platform/files.hpp"
#include "world/dat/data_files.hpp"
#include "world/world_file.hpp"

namespace samestep::fuzz {
namespace {

/// Larger seeds would make every run slow.
constexpr std::size_t kMostSeedBytes = 40'000;

std::string text_of(const world::World& world) {
  JsonWriter out;
  world::write_world(out, world);
  return out.take();
}

/// The fixtures, each with the piece of the town that it touches.
Seeds cropped_fixtures() {
  Seeds seeds;
  const OpenWorld town = open_world("town");
  for (const char* folder : {"fixtures/scenes", "fixtures/rules", "fixtures/trees"}) {
    for (const std::filesystem::path& file : project_files(folder)) {
      if (file.extension() != ".json") continue;
      const Replay played = replay({.file = file, .world = town});
      if (played.answered.op->reads == Reads::nothing) continue;
      const JsonDocument fixture(fixture_json(played, "seed"), "a fixture");
      Case question(*played.answered.op, played.answered.input.get());
      question.rules = played.rules;
      JsonWriter out;
      CaseCodec(town).write_members(out.begin_object(), question);
      world::write_world(out.key("world"), world::read_world(fixture.root()["world"]));
      if (out.text().size() < kMostSeedBytes) seeds.push_back(out.end_object().take());
    }
  }
  return seeds;
}

/// A world that loads is written back to the bit, can be exported, and can be swept.
void run_world_file(std::string_view input) {
  const OpenWorld world = open_world(to_utf8(scratch_file("world.json", input)));
  if (world.is_package_alone()) return;
  const std::string text = text_of(*world.source().whole());
  std::string again;
  succeeds([&] { again = text_of(world::read_world(JsonDocument(text, "the copy").root())); });
  if (again != text) found("the world does not survive being written and read");
  succeeds([&] { static_cast<void>(world::write_data_files(world.source(), scratch_folder() / "export")); });
  expect_agreement(world, questions_about(world, seed_from(input), 1));
}

Seeds world_file_seeds() {
  Seeds seeds{text_of(make_hamlet())};
  for (const std::string& fixture : cropped_fixtures()) {
    seeds.push_back(text_of(world::read_world(JsonDocument(fixture, "a fixture").root()["world"])));
  }
  return seeds;
}

/// An input is a case with its own world, so `samestep replay` takes a finding as it is.
void run_resolve(std::string_view input) {
  constexpr std::array<std::string_view, 1> kOtherKeys{"world"};
  const JsonDocument document(input, "input");
  const OpenWorld world = open_in_memory(world::read_world(document.root()["world"]));
  expect_agreement(world, {CaseCodec(world).read(document.root(), kOtherKeys)});
  if (world.source().cell(CellId{0xA9B40101})) expect_agreement(world, questions_for(input));
}

Seeds resolve_seeds() {
  Seeds seeds = cropped_fixtures();
  for (const Case& question : questions_about(hamlet(), 2, 2)) {
    JsonWriter out;
    CaseCodec(hamlet()).write_members(out.begin_object(), question);
    world::write_world(out.key("world"), *hamlet().source().whole());
    if (out.text().size() < kMostSeedBytes) seeds.push_back(out.end_object().take());
  }
  return seeds;
}

}  // namespace

const Target kWorldFile{"world_file", run_world_file, world_file_seeds, mutate_text};
const Target kResolve{"resolve", run_resolve, resolve_seeds, mutate_text};

}  // namespace samestep::fuzz
