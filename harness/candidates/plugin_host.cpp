#include "harness/candidates/plugin_host.hpp"

#include <algorithm>
#include <map>

#include "harness/candidates/serve.hpp"
#include "harness/ops/c_header.hpp"
#include "harness/schema/c_layout.hpp"
#include "include/samestep/plugin.h"
#include "platform/error.hpp"
#include "platform/shared_library.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"

namespace samestep {
namespace {

const samestep_plugin& open_plugin(const std::filesystem::path& library) {
  using Entry = decltype(&samestep_plugin_entry);
  const samestep_plugin* plugin = reinterpret_cast<Entry>(function_in_library(library, "samestep_plugin_entry"))();
  if (plugin == nullptr) throw Error("samestep_plugin_entry returned null");
  if (plugin->abi_version != SAMESTEP_ABI_VERSION) {
    throw Error(
        formatted("it has abi_version {}, and this samestep has {}", plugin->abi_version, SAMESTEP_ABI_VERSION));
  }
  if (plugin->size < sizeof(samestep_plugin)) throw Error("its `size` is less than sizeof(samestep_plugin)");
  if (plugin->ops == nullptr || plugin->op_count == 0) throw Error("it lists no ops");
  if (plugin->load == nullptr && (plugin->world_forms != 0 || (plugin->can & SAMESTEP_CAN_RULES) != 0)) {
    throw Error("it takes a world or rules, but its `load` is null");
  }
  return *plugin;
}

const Op& op_of_entry(const samestep_op& entry) {
  if (entry.name == nullptr || entry.run == nullptr) throw Error("one of its ops has no `name` or no `run`");
  const Op& op = op_named(entry.name);
  if (entry.layout != c_layout_hash(op) || entry.input_size != CLayout::of(*op.input).size() ||
      entry.output_size != CLayout::of(*op.output).size()) {
    throw Error(
        formatted("its structs for {} are not this samestep's: rebuild it against the ops.h that "
                  "`samestep ops --c-header` prints",
                  op.name));
  }
  return op;
}

/// What a plug-in says through the callbacks of one batch.
struct Remarks {
  struct Declined {
    std::string_view key;
    std::string reason;
  };

  ListArena* arena = nullptr;
  std::map<std::uint32_t, Declined> declined;
  std::vector<std::string> calls;

  static Remarks& of(samestep_batch* batch) { return *static_cast<Remarks*>(batch->host); }

  static void* allocate(samestep_batch* batch, std::uint64_t bytes) {
    if (bytes > kMaxBatchBytes) throw Error(formatted("it asked `allocate` for {} bytes", bytes));
    return of(batch).arena->allocate(static_cast<std::size_t>(bytes));
  }

  static void decline(samestep_batch* batch, std::uint32_t index, std::uint32_t why, const char* reason) {
    std::string_view key = "error";
    if (why == SAMESTEP_SKIPPED) key = "skip";
    if (why == SAMESTEP_REFUSED) key = "refused";
    of(batch).declined[index] = {key, reason != nullptr ? reason : "no reason given"};
  }

  static void trace(samestep_batch* batch, const char* call) { of(batch).calls.emplace_back(call); }
};

class Host {
 public:
  Host(std::filesystem::path library, std::FILE* in) : library_(std::move(library)), in_(in) {}

  /// The whole reply, with the bytes that follow its line.
  const std::string& reply_to(const std::string& line) {
    const JsonDocument document(line, "a request");
    const Json message = document.root();
    JsonWriter out;
    std::optional<std::string> failure;
    bytes_.clear();
    try {
      const std::optional<Json> type = message.find("type");
      if (!type) {
        run(message, out);
      } else {
        type->string() == "hello" ? greet(out) : load(message, out);
      }
    } catch (const std::exception& error) {
      failure = error.what();
    } catch (...) {
      failure = "an exception of an unknown type";
    }
    if (failure) out = failure_reply(message, "error", *failure);
    // On a line of its own, whatever the plug-in may have printed.
    reply_.assign("\n").append(out.text()).append("\n").append(bytes_);
    return reply_;
  }

 private:
  JsonWriter failure_reply(Json message, std::string_view key, std::string_view text) {
    bytes_.clear();
    JsonWriter out;
    out.begin_object();
    if (const auto id = message.find("id")) out.key("id").string(id->string());
    out.key(key).string(text).end_object();
    return out;
  }

  void greet(JsonWriter& out) {
    plugin_ = &open_plugin(library_);
    Hello hello{.forms = {.file = (plugin_->world_forms & SAMESTEP_WORLD_FILE) != 0,
                          .data_files = (plugin_->world_forms & SAMESTEP_WORLD_DATA_FILES) != 0},
                .can_trace = (plugin_->can & SAMESTEP_CAN_TRACE) != 0,
                .can_reload = (plugin_->can & SAMESTEP_CAN_RELOAD) != 0,
                .can_take_rules = (plugin_->can & SAMESTEP_CAN_RULES) != 0};
    for (const samestep_op& entry : std::span(plugin_->ops, plugin_->op_count)) {
      const Op& op = op_of_entry(entry);
      if (!entries_.emplace(&op, &entry).second) throw Error(formatted("it lists {} twice", op.name));
      hello.ops.push_back(&op);
    }
    write_hello(out, hello);
  }

  void load(Json message, JsonWriter& out) {
    const auto text_of = [&](std::string_view key) {
      return std::string(message.find(key) ? message[key].string() : "");
    };
    const std::string form = text_of("form");
    const std::string path = text_of("path");
    const std::string rules = text_of("rules");
    std::vector<std::uint16_t> landblocks;
    std::vector<std::uint32_t> cells;
    for (const Json id : message["landblocks"].items()) landblocks.push_back(static_cast<std::uint16_t>(id.hex()));
    for (const Json id : message["cells"].items()) cells.push_back(id.hex());
    samestep_world world{.size = sizeof world,
                         .path = path.empty() ? nullptr : path.c_str(),
                         .rules = rules.empty() ? nullptr : rules.c_str(),
                         .landblocks = landblocks.data(),
                         .cells = cells.data(),
                         .landblock_count = static_cast<std::uint32_t>(landblocks.size()),
                         .cell_count = static_cast<std::uint32_t>(cells.size())};
    if (form != "none") world.form = form == "file" ? SAMESTEP_WORLD_FILE : SAMESTEP_WORLD_DATA_FILES;
    if (const char* failure = plugin_->load(&world)) throw Error(failure);
    out.begin_object().key("type").string("loaded").end_object();
  }

  const std::byte* read_inputs(const Op& op, std::size_t size, std::uint32_t count) {
    std::byte* inputs = arena_.allocate(size);
    if (std::fread(inputs, 1, size, in_) != size) throw Error("the batch is cut short");
    CLayout::of(*op.input).link({inputs, size}, count);
    return inputs;
  }

  void run(Json message, JsonWriter& out) {
    const Op& op = op_named(message["op"].string());
    const samestep_op& entry = *entries_.at(&op);
    const auto count = static_cast<std::uint32_t>(message["count"].integer(0, UINT32_MAX));
    const bool wants_trace = message["trace"].boolean();
    arena_.clear();
    const std::byte* inputs =
        read_inputs(op, static_cast<std::size_t>(message["bytes"].integer(0, kMaxBatchBytes)), count);
    const CLayout& layout = CLayout::of(*op.output);
    std::byte* outputs = arena_.allocate(count * layout.size());
    Remarks remarks{&arena_};
    samestep_batch batch{sizeof batch,     count,
                         entry.name,       inputs,
                         outputs,          Remarks::allocate,
                         Remarks::decline, wants_trace ? Remarks::trace : nullptr,
                         &remarks};
    entry.run(&batch);

    out.begin_object().key("id").string(message["id"].string());
    if (wants_trace) {
      out.key("calls").begin_array();
      for (const std::string& call : remarks.calls) out.string(call);
      out.end_array().end_object();
      return;
    }
    out.key("declined").begin_array();
    for (const auto& [index, declined] : remarks.declined) {
      // What it wrote before it gave up may be anything.
      if (index < count) std::fill_n(outputs + (index * layout.size()), layout.size(), std::byte{0});
      out.begin_object().key("index").integer(index).key(declined.key).string(declined.reason).end_object();
    }
    try {
      layout.gather(outputs, count, bytes_);
      out.end_array().key("bytes").unsigned_integer(bytes_.size()).end_object();
    } catch (const Error& error) {
      out = failure_reply(message, "bad", error.what());
    }
  }

  std::filesystem::path library_;
  std::FILE* in_;
  const samestep_plugin* plugin_ = nullptr;
  std::map<const Op*, const samestep_op*> entries_;
  ListArena arena_;
  std::string bytes_;
  std::string reply_;
};

}  // namespace

void host_plugin(const std::filesystem::path& library, std::FILE* in, std::FILE* out) {
  Host host(library, in);
  while (const std::optional<std::string> line = read_line(in)) {
    if (!write_now(out, host.reply_to(*line))) return;
  }
}

}  // namespace samestep
