/// Cases as lines of JSON, sent ahead of their replies.

#include "harness/candidates/port.hpp"
#include "harness/cases/case.hpp"
#include "platform/error.hpp"

namespace samestep {
namespace {

/// How many cases may be on their way. All of them are suspects when the process dies.
constexpr std::size_t kMostAhead = 256;

class PipePort final : public Port {
 public:
  PipePort(Process process, double timeout_seconds) : Port(std::move(process), timeout_seconds) {}

 private:
  void enter(const OpenWorld& world, Rules rules) override {
    codec_.emplace(world);
    rules_ = rules;
  }

  void exchange(const Op& op, std::span<Question> questions, bool /*one_by_one*/, Stoppage& progress) override {
    const std::uint64_t first_id = next_id;
    for (; progress.answered < questions.size(); ++progress.answered) {
      for (; progress.asked < std::min(questions.size(), progress.answered + kMostAhead); ++progress.asked) {
        send_case(op, questions[progress.asked].input, next_id++, false);
      }
      read_reply(reply_to(first_id + progress.answered).root(), op, questions[progress.answered]);
    }
  }

  void send_trace_request(const Op& op, const void* input, std::uint64_t id) override {
    send_case(op, input, id, true);
  }

  void send_case(const Op& op, const void* input, std::uint64_t id, bool wants_trace) {
    out_.begin_object().key("id").string(std::to_string(id)).key("op").string(op.name);
    if (wants_trace) out_.key("trace").boolean(true);
    write_value(out_.key("in"), *op.input, input);
    channel.send(out_.end_object().take());
    channel.send("\n");
  }

  /// The reply is a whole line with the right id, so whatever is wrong within it, the process can go on.
  void read_reply(Json reply, const Op& op, Question& question) {
    try {
      question.lapse = stated_lapse(reply);
      if (question.lapse) return;
      std::vector<std::string> missing = codec_->read_output(reply["out"], op, question.input, question.output, rules_);
      if (missing.empty()) return;
      question.lapse = Lapse{.kind = Lapse::Kind::incomplete, .cause = "missing fields", .missing = std::move(missing)};
    } catch (const Error& error) {
      question.lapse = Lapse{0, Lapse::Kind::failed, std::string(misdeed::kBadReply), error.what()};
    }
  }

  std::optional<CaseCodec> codec_;
  Rules rules_;
  JsonWriter out_;
};

}  // namespace

std::unique_ptr<Port> start_pipe(const std::string& command, const OutsideOptions& options) {
  const std::filesystem::path program = options.worker_program.empty() ? own_program() : options.worker_program;
  return std::make_unique<PipePort>(Process::shell(command, program.parent_path()), options.timeout_seconds);
}

}  // namespace samestep
