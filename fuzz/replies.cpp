/// An input is a byte that picks a case and the kind of candidate, and then a `Transcript` of what that writes.

#include "fuzz/hamlet.hpp"
#include "fuzz/mutators.hpp"
#include "fuzz/outside.hpp"
#include "fuzz/target.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/candidates/open.hpp"
#include "harness/explain/cause.hpp"
#include "harness/schema/c_layout.hpp"
#include "world/format.hpp"

namespace samestep::fuzz {
namespace {

const std::vector<Case>& asked_cases() {
  static const std::vector<Case> cases = questions_about(hamlet(), 3, 1);
  return cases;
}

/// Asks the case twice in one batch, and then for its trace. What comes back is compared and written, as in a sweep.
void run_replies(std::string_view input) {
  if (input.empty()) return;
  const auto choice = static_cast<std::uint8_t>(input.front());
  const Case& question = asked_cases()[choice / 2U % asked_cases().size()];
  const Op& op = *question.op;
  const Transcript transcript(input.substr(1));
  const std::unique_ptr<Runner> runner = open_implementation(choice % 2 == 0 ? "pipe:a" : "plugin:a")->start(hamlet());
  Values inputs = question.input.values();
  inputs.push_back(question.input.get());
  Answers answers;
  runner->run(op, inputs, answers);
  succeeds([&] { static_cast<void>(runner->trace(op, inputs[0], TraceLevel::portable)); });

  const Reply reference = ask(*built_in("graph")->start(hamlet()), op, question.input);
  const AnsweredCase answered{&op, question.input, reference, reply_in(answers, 0)};
  if (verdict_on({}, answered) == Verdict::mismatch) static_cast<void>(describe(apparent_cause({}, answered)));
  if (!answered.candidate.has_output()) return;
  if (op.outcome != nullptr) static_cast<void>(op.outcome(inputs[0], answers.outputs[0]));
  JsonWriter out;
  CaseCodec(hamlet()).write_output(out, op, inputs[0], answers.outputs[0]);
}

std::string pipe_reply(int id, const Case& question, const Value& output) {
  JsonWriter out;
  out.begin_object().key("id").string(std::to_string(id));
  CaseCodec(hamlet()).write_output(out.key("out"), *question.op, question.input.get(), output.get());
  return out.end_object().take() + "\n~~";
}

std::string plugin_reply(int id, std::size_t count, const Value& output, std::string_view declined) {
  const CLayout& layout = CLayout::of(output.type());
  ListArena arena;
  std::byte* structs = arena.allocate(count * layout.size());
  for (std::size_t i = 0; i < count; ++i) layout.write(output.get(), structs + (i * layout.size()), arena);
  std::string bytes;
  layout.gather(structs, count, bytes);
  return formatted("{{\"id\":\"{}\",\"bytes\":{},\"declined\":[{}]}}\n{}~~", id, bytes.size(), declined, bytes);
}

std::string trace_reply(int id) {
  return formatted(R"({{"id":{},"calls":["1 validate_transition - ok 0xA9B40001 42d1b6d8 42977ed3 431e2b24"]}})", id) +
         "\n";
}

Seeds reply_seeds() {
  const std::string set_up = R"({"type":"hello","protocol":1,"ops":["all"],"world":"none","can":["trace","rules"]})"
                             "\n~~a banner\n{\"type\":\"loaded\"}\n~~";
  Seeds seeds{'\0' + set_up + "!warning\n~~{\"id\":1,\"error\":\"why\"}\n~~{\"id\":2,\"skip\":\"why\"}\n~~" +
              "{\"id\":3,\"refused\":\"why\"}\n~~{\"id\":4,\"out\":{}}\n~~"};
  char choice = 0;
  for (const Case& question : asked_cases()) {
    const Value output = ask(*built_in("graph")->start(hamlet()), *question.op, question.input).output;
    std::string piped = choice++ + set_up;
    for (int id = 1; id <= 3; ++id) piped += pipe_reply(id, question, output);
    seeds.push_back(piped + trace_reply(4));
    const std::string_view declined = choice % 4 == 1 ? R"({"index":1,"skip":"why"})" : "";
    seeds.push_back(choice++ + set_up + plugin_reply(1, 2, output, declined) + plugin_reply(2, 1, output, "") +
                    trace_reply(3));
  }
  return seeds;
}

void mutate_replies(std::string& input, Rng& rng) {
  const bool is_binary = !input.empty() && input.front() % 2 != 0;
  is_binary && !rng.one_in(3) ? mutate_numbers(input, rng) : mutate_text(input, rng);
}

}  // namespace

const Target kReplies{"replies", run_replies, reply_seeds, mutate_replies};

}  // namespace samestep::fuzz
