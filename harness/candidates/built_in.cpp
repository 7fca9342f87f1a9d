#include "harness/candidates/built_in.hpp"

#include <algorithm>

#include "core/scene/engine.hpp"
#include "flat/bake/assets.hpp"
#include "flat/bake/faults.hpp"
#include "flat/storage.hpp"
#include "oracle/storage.hpp"
#include "platform/error.hpp"
#include "world/spelling.hpp"

namespace samestep {
namespace {

constexpr std::string_view kFaultPrefix = "fault:";

/// The entry of `table` with this name. `what` says what they are.
template <class Entry>
const Entry& entry_named(std::span<const Entry> table, std::string_view name, const std::string& what) {
  const auto found = std::ranges::find(table, name, &Entry::name);
  if (found != table.end()) return *found;
  std::vector<std::string_view> names;
  std::string listed;
  for (const Entry& entry : table) {
    listed += (names.empty() ? "; there are " : ", ") + std::string(entry.name);
    names.push_back(entry.name);
  }
  const std::string hint = did_you_mean(name, names);
  throw Error("unknown " + what + " " + in_quotes(name) + (hint.empty() ? listed : hint));
}

class EngineRunner final : public Runner {
 public:
  explicit EngineRunner(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}

  void run(const Op& op, const Values& inputs, Answers& answers) override {
    if (!answers.outputs.holds(*op.output)) answers.outputs = Values(*op.output);
    answers.outputs.resize(inputs.size());
    answers.lapses.clear();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      try {
        op.run(*engine_, inputs[i], answers.outputs[i]);
      } catch (const Refusal& refusal) {
        answers.lapses.push_back({i, Lapse::Kind::refused, "refused", refusal.what()});
      }
      bound_memory(engine_->scene());
    }
  }

  std::optional<Trace> trace(const Op& op, const void* in, TraceLevel level) override {
    return trace_case(*engine_, op, in, level);
  }

 private:
  std::unique_ptr<Engine> engine_;
};

class BuiltInImplementation final : public Implementation {
 public:
  explicit BuiltInImplementation(BuiltIn what) : what_(std::move(what)) {}

  [[nodiscard]] std::string name() const override {
    return what_.rules == Rules{} ? what_.storage : what_.storage + "@" + to_text(what_.rules);
  }

  [[nodiscard]] std::optional<BuiltIn> built_in() const override { return what_; }

  [[nodiscard]] std::shared_ptr<const Implementation> under(Rules rules) const override {
    return std::make_shared<BuiltInImplementation>(BuiltIn{what_.storage, rules});
  }

  [[nodiscard]] std::unique_ptr<Runner> start(const OpenWorld& world) const override {
    return std::make_unique<EngineRunner>(open_engine(what_, world));
  }

 private:
  BuiltIn what_;
};

/// Null for plain "flat".
const bake::Fault* fault_of(std::string_view storage) {
  if (!storage.starts_with(kFaultPrefix)) return nullptr;
  return &entry_named(bake::faults(), storage.substr(kFaultPrefix.size()), "fault");
}

}  // namespace

std::unique_ptr<Engine> open_engine(const Implementation::BuiltIn& what, const OpenWorld& world) {
  // The reference starts every move afresh while flat reuses its scratch, so every sweep also tests that reuse.
  if (what.storage == "graph")
    return std::make_unique<Engine>(world.graph(what.rules), what.rules, Engine::Scratch::fresh);
  if (what.storage == "flat") return std::make_unique<Engine>(world.flat(what.rules), what.rules);
  const auto load = [&] { return open_atlas(open_storage(what, world), what.rules); };
  return std::make_unique<Engine>(world.form(what.storage, what.rules, load), what.rules, Engine::Scratch::reused);
}

std::shared_ptr<const Storage> open_storage(const Implementation::BuiltIn& what, const OpenWorld& world) {
  if (what.storage == "graph") return oracle::open_storage(world.shared_source());
  if (what.storage == "flat") return world.flat_storage();
  return flat::open_storage(bake::flatten_on_demand(world.shared_source(), fault_of(what.storage)));
}

std::unique_ptr<Runner> runner_of(std::unique_ptr<Engine> engine) {
  return std::make_unique<EngineRunner>(std::move(engine));
}

void bound_memory(Scene& scene) {
  constexpr std::size_t kMostLandblocks = 64;
  constexpr std::size_t kMostModels = 1024;
  if (scene.landblocks_held() <= kMostLandblocks && scene.models_held() <= kMostModels) return;
  scene.clear_objects();
  scene.release();
}

std::shared_ptr<const Implementation> built_in(std::string_view name) {
  const std::size_t at = name.find('@');
  const std::string storage = lower_case(name.substr(0, at));
  if (storage != "graph" && storage != "flat" && fault_of(storage) == nullptr) {
    const std::string hint = did_you_mean(storage, {"graph", "flat"});
    throw Error("unknown implementation " + in_quotes(name) +
                (hint.empty() ? "; there are graph, flat, fault:NAME, plugin:PATH and pipe:COMMAND" : hint));
  }
  const Rules rules = at == std::string_view::npos ? Rules{} : parse_rules(name.substr(at + 1));
  return std::make_shared<BuiltInImplementation>(Implementation::BuiltIn{storage, rules});
}

Rules parse_rules(std::string_view text) {
  const std::string lower = lower_case(text);
  std::size_t sign = lower.find_first_of("+-");
  const std::string preset = lower.substr(0, sign);
  if (std::ranges::find(named_rules(), preset, &NamedRules::name) != named_rules().end()) {
    throw Error("rules start with a preset: write ace+" + preset);
  }
  Rules rules = entry_named(rule_presets(), preset, "preset of rules").parts;
  while (sign != std::string::npos) {
    const std::size_t next = lower.find_first_of("+-", sign + 1);
    const NamedRules& rule = entry_named(named_rules(), lower.substr(sign + 1, next - sign - 1), "rule");
    rules = lower[sign] == '+' ? with(rules, rule) : without(rules, rule);
    sign = next;
  }
  return rules;
}

std::string to_text(Rules rules) {
  std::optional<std::string> shortest;
  for (const NamedRules& preset : rule_presets()) {
    std::string text(preset.name);
    Rules reached = preset.parts;
    for (const NamedRules& rule : named_rules()) {
      const Rules::Word own = rule.parts.bits | rule.openac_parts.bits;
      if ((reached.bits & ~rules.bits & own) != 0) {
        text += "-" + std::string(rule.name);
        reached = without(reached, rule);
      }
      if ((rules.bits & ~reached.bits & own) != 0) {
        text += "+" + std::string(rule.name);
        reached = with(reached, rule);
      }
    }
    if (reached == rules && (!shortest || text.size() < shortest->size())) shortest = text;
  }
  if (!shortest) throw Error("these rules have no name: they take part of a rule that no preset takes");
  return *shortest;
}

}  // namespace samestep
