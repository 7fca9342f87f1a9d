#include "harness/candidates/serve.hpp"

#include <array>

#include "harness/candidates/built_in.hpp"
#include "harness/candidates/lapses.hpp"
#include "harness/cases/case.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep {
namespace {

class Server {
 public:
  Server(std::shared_ptr<const Implementation> implementation, std::function<OpenWorld()> default_world)
      : implementation_(std::move(implementation)), default_world_(std::move(default_world)) {}

  std::string reply_to(std::string_view line, std::size_t number) {
    std::string id;
    try {
      const JsonDocument document(line, formatted("line {}", number));
      const Json message = document.root();
      id = id_of(message);
      JsonWriter out;
      const std::optional<Json> type = message.find("type");
      if (!type) {
        answer(message, out.begin_object().key("id").string(id));
        out.end_object();
      } else if (type->string() == "hello") {
        write_hello(out, hello_of(*implementation_));
      } else if (type->string() == "load") {
        load(message);
        out.begin_object().key("type").string("loaded").end_object();
      } else {
        type->fail("unknown type " + in_quotes(type->string()) + did_you_mean(type->string(), {"hello", "load"}));
      }
      return out.take();
    } catch (const Error& error) {
      ++errors;
      JsonWriter out;
      return out.begin_object().key("id").string(id).key("error").string(error.what()).end_object().take();
    }
  }

  std::uint64_t errors = 0;

 private:
  void load(Json message) {
    const std::optional<Json> rules = message.find("rules");
    const std::optional<Json> path = message.find("path");
    loaded_rules_ = rules ? std::optional(parse_rules(rules->string())) : std::nullopt;
    if (!path) enter(default_world_());
    // Recorded cases load one world under many rules.
    if (path && (!world_ || world_->source().info().name != path->string()))
      enter(open_world(std::string(path->string())));
    static_cast<void>(runner_under(loaded_rules_));
  }

  void enter(const OpenWorld& world) {
    runner_.reset();
    world_ = world;
    codec_.emplace(world);
  }

  Runner& runner_under(std::optional<Rules> rules) {
    if (runner_ && rules == runner_rules_) return *runner_;
    runner_.reset();
    variant_ = rules ? implementation_->under(*rules) : implementation_;
    if (!variant_) throw Error(implementation_->name() + " takes no rules");
    runner_ = variant_->start(*world_);
    runner_rules_ = rules;
    return *runner_;
  }

  void answer(Json message, JsonWriter& out) {
    constexpr std::array<std::string_view, 1> kOtherKeys{"trace"};
    if (!world_) enter(default_world_());
    const Case asked = codec_->read(message, kOtherKeys);
    const Op& op = *asked.op;
    if (!implementation_->answers(op)) {
      out.key("skip").string(formatted("it does not answer {}", op.name));
      return;
    }
    const std::optional<Rules> rules = asked.rules ? asked.rules : loaded_rules_;
    Runner& runner = runner_under(rules);
    if (const auto wanted = message.find("trace"); wanted && wanted->boolean()) {
      const std::optional<Trace> trace = runner.trace(op, asked.input.get(), TraceLevel::portable);
      if (!trace) throw Error(implementation_->name() + " takes no traces");
      out.key("calls").begin_array();
      for (const TraceLine& call : *trace) out.string(to_text(call));
      out.end_array();
      return;
    }
    runner.run(op, asked.input.values(), answers_);
    const Lapse* lapse = lapse_of(answers_, 0);
    if (lapse == nullptr) {
      codec_->write_output(out.key("out"), op, asked.input.get(), answers_.outputs[0], rules.value_or(Rules{}));
    } else if (lapse->kind == Lapse::Kind::refused) {
      out.key("refused").string(lapse->details);
    } else if (lapse->kind == Lapse::Kind::skipped) {
      out.key("skip").string(lapse->cause);
    } else {
      throw Error(to_text(*lapse));
    }
  }

  std::shared_ptr<const Implementation> implementation_;
  std::function<OpenWorld()> default_world_;
  std::optional<OpenWorld> world_;
  std::optional<CaseCodec> codec_;
  std::optional<Rules> loaded_rules_;
  std::optional<Rules> runner_rules_;
  std::shared_ptr<const Implementation> variant_;
  std::unique_ptr<Runner> runner_;
  Answers answers_;
};

}  // namespace

Hello hello_of(const Implementation& implementation) {
  Hello hello{.forms = {.file = true, .data_files = true},
              .can_trace = implementation.built_in().has_value(),
              .can_reload = implementation.takes_any_world(),
              .can_take_rules = implementation.under({}) != nullptr};
  for (const Op& op : all_ops()) {
    if (implementation.answers(op)) hello.ops.push_back(&op);
  }
  return hello;
}

std::optional<std::string> read_line(std::FILE* in) {
  constexpr int kPieceBytes = 4096;
  std::array<char, kPieceBytes> piece;
  std::string line;
  while (!line.ends_with('\n') && std::fgets(piece.data(), kPieceBytes, in) != nullptr) {
    line += piece.data();
    if (piece[0] == '\0') throw Error("standard input is not UTF-8 text: it has a zero byte");
    if (line.size() > kMaxLineBytes) throw Error("standard input has a line of more than 64 MiB");
  }
  return line.empty() ? std::nullopt : std::optional(std::move(line));
}

bool write_now(std::FILE* out, std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), out) == bytes.size() && std::fflush(out) == 0;
}

std::uint64_t serve(const std::shared_ptr<const Implementation>& implementation,
                    const std::function<OpenWorld()>& default_world, std::FILE* in, std::FILE* out) {
  Server server(implementation, default_world);
  for (std::size_t number = 1; const std::optional<std::string> line = read_line(in); ++number) {
    if (line->find_first_not_of(" \t\r\n") == std::string::npos) continue;
    if (!write_now(out, server.reply_to(*line, number) + "\n")) break;
  }
  return server.errors;
}

}  // namespace samestep
