#include <doctest/doctest.h>

#include "harness/candidates/built_in.hpp"
#include "harness/cases/case.hpp"
#include "harness/cases/verify.hpp"
#include "harness/explain/cause.hpp"
#include "harness/tests/walks.hpp"

using namespace samestep;
using walks::town;

TEST_CASE("every rule has a fixture in which it alone changes the outcome") {
  CaseCodec codec(town());
  for (const NamedRules& rule : named_rules()) {
    const std::string name(rule.name);
    CAPTURE(name);
    const JsonDocument file = JsonDocument::read(testing::project_file("fixtures/rules/" + name + ".json"));
    const Case recorded = codec.read(file.root());
    CHECK(recorded.rules == rule.parts);
    const Reply expected{recorded.output.value_or(Value(*recorded.op->output))};
    for (const std::string storage : {"graph", "flat"}) {
      const auto reply_under = [&](const std::string& rules) {
        return ask(*built_in((storage + "@").append(rules))->start(town()), *recorded.op, recorded.input);
      };
      CHECK(same_reply(reply_under("ace+" + name), expected));
      const Reply of_ace = reply_under("ace");
      CHECK(of_ace.has_output());
      CHECK(!same_reply(of_ace, expected));
    }
  }
}

TEST_CASE("the recorded walks are those of their scripts, and still hold") {
  CaseCodec codec(town());
  for (const std::string name : {"door", "sawtooth"}) {
    const JsonDocument file = JsonDocument::read(testing::project_file("fixtures/walks/" + name + ".json"));
    const WalkIn walk = walks::example(name);
    CHECK(same_bits(*op_named("walk").input, &walk, codec.read(file.root()).input.get()));
  }
  for (const char* storage : {"graph", "flat"}) {
    const Verification verification = verify(*built_in(storage), town(), {{testing::project_file("fixtures/walks")}});
    CHECK(verification.cases >= 2);
    CHECK(verification.mismatches == 0);
  }
}
