/// One process of outside code. Pipes and plug-ins start and load alike, and differ in how cases travel.
#pragma once

#include <memory>
#include <span>

#include "harness/candidates/channel.hpp"
#include "harness/candidates/handover.hpp"
#include "harness/candidates/implementation.hpp"
#include "harness/candidates/open.hpp"
#include "world/json.hpp"

namespace samestep {

class JsonWriter;

inline constexpr int kProtocolVersion = 1;

/// What outside code says of itself.
struct Hello {
  std::vector<const Op*> ops;
  WorldForms forms;
  bool can_trace = false;
  bool can_reload = false;
  bool can_take_rules = false;
};

void write_hello(JsonWriter& out, const Hello& hello);

/// A case on its way through a port.
struct Question {
  const void* input = nullptr;
  void* output = nullptr;
  std::optional<Lapse> lapse;  ///< Its `index` is not set.
};

/// Why a process stopped answering.
struct Stoppage {
  Breakdown breakdown;
  std::size_t answered = 0;  ///< The questions before this one have their replies.
  std::size_t asked = 0;     ///< Those from this one on cannot be the cause.
};

class Port {
 public:
  Port(const Port&) = delete;
  Port& operator=(const Port&) = delete;
  virtual ~Port();

  /// The handshake, and loading a world. Both throw an `Error` that names the phase.
  [[nodiscard]] Hello greet();
  void load(const OpenWorld& world, std::shared_ptr<const Handover> handover, std::optional<Rules> rules, bool tell_it);

  /// Asks one or more, in order. With `one_by_one`, a port that runs batches takes one case for each. After a stoppage,
  /// the port is of no more use.
  [[nodiscard]] std::optional<Stoppage> ask(const Op& op, std::span<Question> questions, bool one_by_one);

  /// None if it gives no trace, for whatever reason.
  [[nodiscard]] std::optional<Trace> trace(const Op& op, const void* input);

  [[nodiscard]] virtual bool runs_batches() const { return false; }
  [[nodiscard]] bool is_broken() const { return is_broken_; }

 protected:
  Port(Process process, double timeout_seconds) : channel(std::move(process)), timeout(timeout_seconds) {}

  /// Keeps `progress` current, since it ends by a `Breakdown` if the process does.
  virtual void exchange(const Op& op, std::span<Question> questions, bool one_by_one, Stoppage& progress) = 0;
  virtual void send_trace_request(const Op& op, const void* input, std::uint64_t id) = 0;
  virtual void enter(const OpenWorld& /*world*/, Rules /*rules*/) {}

  /// The next reply, which must have this id.
  [[nodiscard]] JsonDocument reply_to(std::uint64_t id);

  /// The lapse that a reply states by "skip", "refused" or "error".
  [[nodiscard]] std::optional<Lapse> stated_lapse(Json reply);

  Channel channel;
  double timeout;
  std::uint64_t next_id = 1;

 private:
  /// Sends a message of the set-up, and waits `times` the timeout for the reply of that type.
  [[nodiscard]] JsonDocument request(std::string_view message, std::string_view type, std::string_view phase,
                                     double times);

  std::shared_ptr<const Handover> handover_;
  bool is_broken_ = false;
};

[[nodiscard]] std::unique_ptr<Port> start_pipe(const std::string& command, const OutsideOptions& options);
[[nodiscard]] std::unique_ptr<Port> start_plugin(const std::string& path, const OutsideOptions& options);

}  // namespace samestep
