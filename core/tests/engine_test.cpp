#include "core/scene/engine.hpp"

#include <doctest/doctest.h>

#include <set>
#include <thread>

#include "platform/error.hpp"
#include "testing/support.hpp"

namespace samestep {
namespace {

class EmptyAtlas final : public Atlas {
 public:
  std::shared_ptr<const Landblock> landblock(LandblockId /*id*/) const override { return nullptr; }
  std::shared_ptr<const Model> model(ModelId /*id*/) const override { return std::make_shared<Model>(); }
};

std::shared_ptr<const Atlas> empty_atlas() { return std::make_shared<EmptyAtlas>(); }

/// Opens `depth` leases, one inside the other, and checks that the inner ones leave the outer ones alone.
void nest(Engine& engine, std::size_t depth, std::set<const Transition*>& seen) {
  if (depth == 0) return;
  const Engine::Lease t = engine.lease();
  seen.insert(&*t);
  CHECK(t->mover.id == ObjectId::none);
  t->mover.id = static_cast<ObjectId>(depth);
  nest(engine, depth - 1, seen);
  CHECK(raw(t->mover.id) == depth);
}

std::string error_on_another_thread(Engine& engine) {
  std::string message;
  std::thread([&] { message = testing::error_of([&] { (void)engine.lease(); }); }).join();
  return message;
}

TEST_CASE("nested leases get a transition each, and the same ones the next time") {
  Engine engine(empty_atlas(), {});
  std::set<const Transition*> seen;
  nest(engine, Engine::kMaxNesting, seen);
  CHECK(seen.size() == Engine::kMaxNesting);
  nest(engine, Engine::kMaxNesting, seen);
  CHECK(seen.size() == Engine::kMaxNesting);
}

TEST_CASE("a lease past the nesting limit is refused, and all are returned on the way out") {
  Engine engine(empty_atlas(), {});
  std::set<const Transition*> seen;
  CHECK(testing::fails_with("nested more than 10 deep", [&] { nest(engine, Engine::kMaxNesting + 1, seen); }));
  CHECK_NOTHROW(nest(engine, Engine::kMaxNesting, seen));
  CHECK(error_on_another_thread(engine) == "(no error)");
}

TEST_CASE("a second thread is refused while a lease is open, and only then") {
  Engine engine(empty_atlas(), {});
  {
    const Engine::Lease t = engine.lease();
    t->stop_velocity = true;
    (void)engine.lease();
    CHECK(error_on_another_thread(engine) == "an engine serves one thread at a time: give each thread its own");
    CHECK(t->stop_velocity);
  }
  CHECK(error_on_another_thread(engine) == "(no error)");
  CHECK_NOTHROW((void)engine.lease());
}

TEST_CASE("two engines over one atlas share no scratch, no objects and no lock") {
  const auto atlas = empty_atlas();
  Engine first(atlas, {});
  Engine second(atlas, {});
  std::set<const Transition*> seen;
  nest(first, Engine::kMaxNesting, seen);
  nest(second, Engine::kMaxNesting, seen);
  CHECK(seen.size() == 2 * Engine::kMaxNesting);

  first.scene().add_object({.id = ObjectId{7}, .scale = 1});
  CHECK(second.scene().find_object(ObjectId{7}) == nullptr);

  const Engine::Lease t = first.lease();
  CHECK(t->scene == &first.scene());
  CHECK(error_on_another_thread(second) == "(no error)");
}

}  // namespace
}  // namespace samestep
