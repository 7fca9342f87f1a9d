/// Sweeps many faults at once. Each block of cases is made and answered by the reference once, and then given to each
/// living fault that could show in it. hunt.py runs this, and starts it again after a fault has crashed it.
///
/// Usage: hunt WORLD RULES OPS CASES FIRST_BLOCK SUSPECT...   or, to list the built-in faults and rules: hunt
///
/// OPS is as for `--ops`, or empty for all. They get the blocks that they would get in a sweep of all ops.
/// A suspect is a mutant's number or a built-in implementation, with a "~" if it gets only a sample of the blocks.
/// It prints these lines:
///   block INDEX OP COUNT
///   reached SUSPECT           for the first time by this op
///   trying SUSPECT
///   caught SUSPECT CASES      with so many of this block's cases
#include <algorithm>
#include <cstdio>
#include <set>
#include <utility>

#include "flat/bake/faults.hpp"
#include "harness/generate/generator.hpp"
#include "harness/sweep/plan.hpp"
#include "mutants/copy.hpp"

namespace {

using namespace samestep;

constexpr std::uint64_t kBlocksPerSample = 32;
constexpr std::uint64_t kStepsOfGrace = 5'000'000;

struct Suspect {
  std::string name;
  std::size_t number = 0;          ///< 0 for a built-in implementation.
  std::unique_ptr<Runner> runner;  ///< Its own, so that it inherits no scratch but what it left itself.
  std::set<const Op*> reached_by;
};

void say(const std::string& line) {
  std::puts(line.c_str());
  std::fflush(stdout);
}

bool is_refused(const Answers& answers, std::size_t index) {
  return std::ranges::find(answers.lapses, index, &Lapse::index) != answers.lapses.end();
}

class Hunt {
 public:
  Hunt(const std::string& world, const std::string& rules, std::span<char*> suspects)
      : world_(open_world(world)),
        generator_(world_, {}),
        reference_(built_in("graph@" + rules)->start(world_)),
        copy_(mutants::copy()),
        copied_world_(copy_.open_world(world, {})),
        flat_(copy_.built_in("flat@" + rules)),
        control_(flat_->start(copied_world_)) {
    for (const std::string name : suspects) {
      Suspect& suspect = living_.emplace_back(Suspect{name, std::strtoul(name.c_str(), nullptr, 10)});
      if (suspect.number >= mutants::kMaxMutants) throw std::runtime_error("there are too many mutants");
      suspect.runner =
          suspect.number != 0 ? flat_->start(copied_world_) : built_in(name.substr(0, name.find('~')))->start(world_);
    }
  }

  void run(const std::vector<const Op*>& chosen, std::uint64_t cases, std::uint64_t first_block) {
    std::vector<const Op*> ops;
    for (const Op& op : all_ops()) {
      if (generator_.can_make(op)) ops.push_back(&op);
    }
    Plan plan(ops, cases);
    for (std::uint64_t index = 0; !living_.empty(); ++index) {
      const std::optional<Block> block = plan.next();
      if (!block) return;
      if (index < first_block || (!chosen.empty() && std::ranges::count(chosen, block->op) == 0)) continue;
      say("block " + std::to_string(index) + " " + std::string(block->op->name) + " " + std::to_string(block->count));
      run_block(*block);
    }
  }

 private:
  void run_block(const Block& block) {
    const Op& op = *block.op;
    generator_.make_block(op, 1, block.number, block.count, inputs_);
    reference_->run(op, inputs_, expected_);

    mutants::Selector& selector = copy_.selector;
    selector = {};
    control_->run(copy_.op_named(op.name), inputs_, answers_);
    if (first_mismatch(op)) throw std::runtime_error("with no fault on, the copy differs in " + std::string(op.name));
    const auto nearness = selector.nearness;
    selector.step_limit = (4 * selector.steps) + kStepsOfGrace;

    for (Suspect& suspect : living_) {
      const int near = suspect.number == 0 ? mutants::reached | mutants::mattered : nearness[suspect.number];
      if (near != 0 && suspect.reached_by.insert(&op).second) say("reached " + suspect.name);
      const bool is_due = !suspect.name.ends_with('~') || block.number % kBlocksPerSample == 0;
      if ((near & mutants::mattered) == 0 || !is_due) continue;
      say("trying " + suspect.name);
      if (const std::optional<std::size_t> index = try_suspect(op, suspect)) {
        say("caught " + std::exchange(suspect.name, {}) + " " + std::to_string(*index + 1));
      }
    }
    std::erase_if(living_, [](const Suspect& suspect) { return suspect.name.empty(); });
  }

  /// A fault that throws or does not end is charged with the whole block.
  std::optional<std::size_t> try_suspect(const Op& op, const Suspect& suspect) {
    copy_.selector.chosen = suspect.number;
    copy_.selector.steps = 0;
    try {
      suspect.runner->run(suspect.number == 0 ? op : copy_.op_named(op.name), inputs_, answers_);
    } catch (const std::exception&) {
      return inputs_.size() - 1;
    }
    return first_mismatch(op);
  }

  std::optional<std::size_t> first_mismatch(const Op& op) {
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      if (is_refused(expected_, i) != is_refused(answers_, i)) return i;
      if (is_refused(expected_, i)) continue;
      expected_words_.clear();
      words_.clear();
      op.encode(expected_.outputs[i], expected_words_);
      op.encode(answers_.outputs[i], words_);
      if (words_ != expected_words_) return i;
    }
    return std::nullopt;
  }

  OpenWorld world_;
  Generator generator_;
  std::unique_ptr<Runner> reference_;
  mutants::Copy copy_;
  OpenWorld copied_world_;
  std::shared_ptr<const Implementation> flat_;
  std::unique_ptr<Runner> control_;  ///< It runs with no fault on, and so loads what the others find loaded.
  std::vector<Suspect> living_;
  Values inputs_;
  Answers expected_;
  Answers answers_;
  Words expected_words_;
  Words words_;
};

}  // namespace

int main(int count, char** values) try {
  const std::span<char*> arguments(values, static_cast<std::size_t>(count));
  if (arguments.size() < 6) {
    for (const bake::Fault& fault : bake::faults()) say("fault:" + std::string(fault.name));
    for (const NamedRules& rule : named_rules()) say("flat@ace+" + std::string(rule.name));
    return 0;
  }
  Hunt(arguments[1], arguments[2], arguments.subspan(6))
      .run(select_ops(arguments[3]), std::stoull(arguments[4]), std::stoull(arguments[5]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "hunt: %s\n", error.what());
  return 2;
}
