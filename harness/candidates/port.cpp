#include "harness/candidates/port.hpp"

#include "harness/candidates/built_in.hpp"
#include "harness/cases/case.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"
#include "world/within.hpp"

namespace samestep {
namespace {

/// Starting and loading may take this many times as long as a case, and this long in any event.
constexpr double kStartingTimes = 3;
constexpr double kLoadingTimes = 30;
constexpr double kLeastSetUpSeconds = 15;

/// How many other lines may come before a reply of the set-up.
constexpr std::size_t kMostOtherLines = 1'000'000;

std::optional<JsonDocument> parse_object(std::string_view line) {
  if (!line.ends_with('}')) return std::nullopt;
  try {
    JsonDocument document(line, "its reply");
    if (document.root().kind() == JsonKind::object) return document;
  } catch (const Error&) {
    return std::nullopt;
  }
  return std::nullopt;
}

std::vector<Json> one_or_many(std::optional<Json> json) {
  if (!json || json->is_null()) return {};
  return json->kind() == JsonKind::array ? json->items() : std::vector{*json};
}

/// A member that is null counts as absent, since many serializers write every field.
std::optional<Json> stated(Json object, std::string_view key) {
  const std::optional<Json> member = object.find(key);
  return member && !member->is_null() ? member : std::nullopt;
}

Hello read_hello(Json json) {
  if (json["protocol"].integer(0, INT32_MAX) != kProtocolVersion) {
    json["protocol"].fail(formatted("this samestep speaks version {}", kProtocolVersion));
  }
  Hello hello;
  for (const Json name : one_or_many(json["ops"])) {
    const std::vector<const Op*> ops = select_ops(name.string());
    hello.ops.insert(hello.ops.end(), ops.begin(), ops.end());
  }
  for (const Json item : one_or_many(json.find("world"))) {
    const std::string_view form = item.string();
    hello.forms.file |= form == "file";
    hello.forms.data_files |= form == "data_files";
    if (form != "file" && form != "data_files" && form != "none") {
      item.fail(formatted(R"(expected "file", "data_files" or "none", found {})", in_quotes(form)));
    }
  }
  for (const Json item : one_or_many(json.find("can"))) {
    const std::string_view ability = item.string();
    hello.can_trace |= ability == "trace";
    hello.can_reload |= ability == "reload";
    hello.can_take_rules |= ability == "rules";
    if (ability != "trace" && ability != "reload" && ability != "rules") {
      item.fail(formatted(R"(expected "trace", "reload" or "rules", found {})", in_quotes(ability)));
    }
  }
  return hello;
}

}  // namespace

void write_hello(JsonWriter& out, const Hello& hello) {
  out.begin_object().key("type").string("hello").key("protocol").integer(kProtocolVersion).key("ops").begin_array();
  for (const Op* op : hello.ops) out.string(op->name);
  out.end_array().key("world").begin_array();
  if (hello.forms.file) out.string("file");
  if (hello.forms.data_files) out.string("data_files");
  out.end_array().key("can").begin_array();
  if (hello.can_trace) out.string("trace");
  if (hello.can_reload) out.string("reload");
  if (hello.can_take_rules) out.string("rules");
  out.end_array().end_object();
}

Port::~Port() {
  if (!is_broken_) channel.dismiss();
}

JsonDocument Port::request(std::string_view message, std::string_view type, std::string_view phase, double times) {
  std::string other_output;
  try {
    channel.send(message);
    channel.expect_within(std::max(times * timeout, kLeastSetUpSeconds), SIZE_MAX);
    for (std::size_t lines = 0; lines < kMostOtherLines; ++lines) {
      const std::string_view line = channel.line();
      const std::optional<JsonDocument> reply = parse_object(line);
      if (!reply) {
        other_output = formatted("; the last line on its standard output was {}", in_quotes(line));
        continue;
      }
      const Json root = reply->root();
      if (const auto error = stated(root, "error")) throw Breakdown{"failed", std::string(error->string())};
      const std::optional<Json> its_type = root.find("type");
      if (its_type && its_type->kind() == JsonKind::string && its_type->string() == type) return *reply;
      throw Breakdown{"failed", formatted(R"(expected a reply with "type":"{}", found {})", type, in_quotes(line))};
    }
    throw Breakdown{"failed", "it prints and prints, but does not reply"};
  } catch (const Breakdown& breakdown) {
    is_broken_ = true;
    if (breakdown.cause == misdeed::kTimedOut)
      other_output += "; does it flush each reply, or need a longer --timeout?";
    const std::string_view verb = breakdown.cause == misdeed::kHalfLine ? "wrote " : "";
    const std::string details = breakdown.details.empty() ? "" : ": " + breakdown.details;
    throw Error(
        channel.with_error_tail(formatted("{}{} while {}{}{}", verb, breakdown.cause, phase, details, other_output)));
  }
}

Hello Port::greet() {
  const JsonDocument reply = request(formatted("{{\"type\":\"hello\",\"protocol\":{}}}\n", kProtocolVersion), "hello",
                                     "starting", kStartingTimes);
  return within("bad hello", [&] { return read_hello(reply.root()); });
}

void Port::load(const OpenWorld& world, std::shared_ptr<const Handover> handover, std::optional<Rules> rules,
                bool tell_it) {
  if (tell_it) {
    const std::string message = handover->load_message(rules ? std::optional(to_text(*rules)) : std::nullopt);
    static_cast<void>(request(message, "loaded", "loading the world", kLoadingTimes));
  }
  handover_ = std::move(handover);
  enter(world, rules.value_or(Rules{}));
}

std::optional<Stoppage> Port::ask(const Op& op, std::span<Question> questions, bool one_by_one) {
  Stoppage progress;
  channel.forget_errors();
  is_broken_ = true;  // It stays so if anything is thrown, since replies may then be on their way.
  try {
    exchange(op, questions, one_by_one, progress);
    progress.answered = questions.size() - 1;
    channel.expect_nothing_more();
    is_broken_ = false;
    return std::nullopt;
  } catch (const Breakdown& breakdown) {
    progress.breakdown = {breakdown.cause, channel.with_error_tail(breakdown.details)};
    return progress;
  }
}

std::optional<Trace> Port::trace(const Op& op, const void* input) {
  try {
    send_trace_request(op, input, next_id);
    const JsonDocument reply = reply_to(next_id++);
    const std::optional<Json> calls = stated(reply.root(), "calls");
    if (!calls) return std::nullopt;
    Trace trace;
    for (const Json call : calls->items()) {
      if (trace.size() == kMaxListEntries) calls->fail(formatted("a list has at most {} entries", kMaxListEntries));
      std::optional<TraceLine> line = parse_trace_line(call.string());
      if (!line) call.fail(R"(expected "depth name subject result cell x y z", found )" + in_quotes(call.string()));
      trace.push_back(std::move(*line));
    }
    return trace;
  } catch (const Breakdown&) {
    is_broken_ = true;
    return std::nullopt;
  }
}

JsonDocument Port::reply_to(std::uint64_t id) {
  channel.expect_within(timeout);
  const std::string_view line = channel.line();
  const std::optional<JsonDocument> reply = parse_object(line);
  if (!reply) {
    const bool is_reply = line.starts_with('{') && line.find("\"id\"") != std::string_view::npos;
    throw Breakdown{is_reply ? misdeed::kHalfLine : misdeed::kStrayOutput, "not a JSON object: " + in_quotes(line)};
  }
  const Json root = reply->root();
  if (!root.find("id") && !root.find("out") && !root.find("error")) {
    throw Breakdown{misdeed::kStrayOutput, "not a reply: " + in_quotes(line)};
  }
  try {
    if (id_of(root) == std::to_string(id)) return *reply;
    // A handler around the whole of a case may not have got as far as its id.
    if (!stated(root, "id") && stated(root, "error")) return *reply;
  } catch (const Error&) {
    throw Breakdown{misdeed::kWrongId, "the id is neither a string nor a number: " + in_quotes(line)};
  }
  throw Breakdown{misdeed::kWrongId, formatted("expected the id \"{}\", found {}", id, in_quotes(line))};
}

std::optional<Lapse> Port::stated_lapse(Json reply) {
  constexpr std::size_t kMostText = 4000;
  const auto text_of = [](Json json) { return std::string(json.string().substr(0, kMostText)); };
  if (const auto error = stated(reply, "error")) {
    return Lapse{0, Lapse::Kind::failed, std::string(misdeed::kThrew), channel.with_error_tail(text_of(*error))};
  }
  if (const auto reason = stated(reply, "skip")) return Lapse{0, Lapse::Kind::skipped, text_of(*reason)};
  if (const auto reason = stated(reply, "refused")) return Lapse{0, Lapse::Kind::refused, "refused", text_of(*reason)};
  return std::nullopt;
}

}  // namespace samestep
