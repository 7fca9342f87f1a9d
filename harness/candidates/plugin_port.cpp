/// Cases as C structs, to and from the process that hosts a plug-in. A batch is a line of JSON followed by its bytes:
///
///     > {"id":"7","op":"dot","count":256,"bytes":6144}
///     < {"id":"7","bytes":1024,"declined":[{"index":3,"skip":"why"}]}

#include <cstring>

#include "harness/candidates/plugin_host.hpp"
#include "harness/candidates/port.hpp"
#include "harness/schema/c_layout.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

/// Small enough that the plug-in works on one batch while the next is packed, and that a culprit is soon found.
constexpr std::size_t kBatchCases = 256;
constexpr std::size_t kBatchesAhead = 4;

class PluginPort final : public Port {
 public:
  PluginPort(Process process, double timeout_seconds) : Port(std::move(process), timeout_seconds) {}

  [[nodiscard]] bool runs_batches() const override { return true; }

 private:
  void exchange(const Op& op, std::span<Question> questions, bool one_by_one, Stoppage& progress) override {
    const std::size_t size = one_by_one ? 1 : kBatchCases;
    const auto batch_at = [&](std::size_t first) {
      return questions.subspan(first, std::min(size, questions.size() - first));
    };
    std::size_t sent = 0;
    for (std::uint64_t id = next_id; progress.answered < questions.size(); ++id) {
      while (sent < std::min(questions.size(), progress.answered + (kBatchesAhead * kBatchCases))) {
        send_batch(op, batch_at(sent), next_id++, false);
        sent += batch_at(sent).size();
      }
      const std::span<Question> batch = batch_at(progress.answered);
      progress.asked = progress.answered + batch.size();
      read_batch(op, batch, id);
      progress.answered = progress.asked;
    }
  }

  void send_trace_request(const Op& op, const void* input, std::uint64_t id) override {
    Question question{input};
    send_batch(op, {&question, 1}, id, true);
  }

  void send_batch(const Op& op, std::span<const Question> batch, std::uint64_t id, bool wants_trace) {
    const CLayout& layout = CLayout::of(*op.input);
    arena_.clear();
    std::byte* structs = arena_.allocate(batch.size() * layout.size());
    for (std::size_t i = 0; i < batch.size(); ++i) layout.write(batch[i].input, structs + (i * layout.size()), arena_);
    bytes_.clear();
    layout.gather(structs, batch.size(), bytes_);
    channel.send(formatted("{{\"id\":\"{}\",\"op\":\"{}\",\"count\":{},\"bytes\":{},\"trace\":{}}}\n", id, op.name,
                           batch.size(), bytes_.size(), wants_trace));
    channel.send(bytes_);
  }

  void read_batch(const Op& op, std::span<Question> batch, std::uint64_t id) {
    const JsonDocument document = reply_to(id);
    const Json reply = document.root();
    try {
      if (const auto error = reply.find("error")) throw Breakdown{misdeed::kThrew, std::string(error->string())};
      if (const auto error = reply.find("bad")) throw Error(std::string(error->string()));
      const std::string_view bytes = channel.bytes(static_cast<std::size_t>(reply["bytes"].integer(0, kMaxBatchBytes)));
      arena_.clear();
      std::byte* structs = arena_.allocate(bytes.size());
      std::memcpy(structs, bytes.data(), bytes.size());
      const CLayout& layout = CLayout::of(*op.output);
      layout.link({structs, bytes.size()}, batch.size());

      for (Question& question : batch) question.lapse.reset();
      for (const Json declined : reply["declined"].items()) {
        batch[static_cast<std::size_t>(declined["index"].integer(0, std::ssize(batch) - 1))].lapse =
            stated_lapse(declined);
      }
      for (std::size_t i = 0; i < batch.size(); ++i) {
        if (!batch[i].lapse) layout.read(structs + (i * layout.size()), batch[i].output);
      }
    } catch (const Error& error) {
      throw Breakdown{misdeed::kBadReply, error.what()};
    }
  }

  ListArena arena_;
  std::string bytes_;
};

}  // namespace

std::unique_ptr<Port> start_plugin(const std::string& path, const OutsideOptions& options) {
  const std::filesystem::path program = options.worker_program.empty() ? own_program() : options.worker_program;
  return std::make_unique<PluginPort>(Process(program, {std::string(kPluginHostCommand), "--", path}),
                                      options.timeout_seconds);
}

}  // namespace samestep
