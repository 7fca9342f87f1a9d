/// Playing scripts in the town, for the tests of movement.
#pragma once

#include "core/scene/engine.hpp"
#include "harness/ops/op.hpp"
#include "harness/script/script.hpp"
#include "harness/tests/town.hpp"
#include "testing/support.hpp"

namespace samestep::walks {

using testing::town;

/// Errors call the file "script.txt".
inline WalkIn compile(std::string_view script, const ScriptOverrides& overrides = {}) {
  const testing::ScratchFolder folder;
  return read_script(folder.write("script.txt", script), town(), overrides);
}

inline Timeline<Pose> play(const WalkIn& walk, Rules rules = {}) {
  Engine engine(town().graph(rules), rules);
  WalkOut out;
  op_named("walk").run(engine, &walk, &out);
  return out.ticks;
}

inline Timeline<Pose> play(std::string_view script, const ScriptOverrides& overrides = {}) {
  return play(compile(script, overrides));
}

inline WalkIn example(const std::string& name, const ScriptOverrides& overrides = {}) {
  return read_script(testing::project_file("examples/scripts/" + name + ".txt"), town(), overrides);
}

}  // namespace samestep::walks
