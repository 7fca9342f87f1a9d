#include "harness/candidates/open.hpp"

#include <algorithm>
#include <mutex>

#include "harness/candidates/built_in.hpp"
#include "harness/candidates/supervisor.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"
#include "world/within.hpp"

namespace samestep {
namespace {

using StartPort = std::function<std::unique_ptr<Port>()>;

/// The processes of one pipe or plug-in, and the worlds that they were given. Safe to use from many threads.
class Fleet {
 public:
  Fleet(std::string name, StartPort start, OutsideOptions options)
      : name_(std::move(name)), start_(std::move(start)), options_(std::move(options)) {
    within(name_, [&] { hello_ = idle_.emplace_back(start_())->greet(); });
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Hello& hello() const { return hello_; }

  std::unique_ptr<Port> port_in(const OpenWorld& world, std::optional<Rules> rules, bool may_have_served) {
    std::unique_ptr<Port> port = may_have_served ? take_idle() : nullptr;
    within(name_, [&] {
      if (!port) {
        port = start_();
        static_cast<void>(port->greet());
      }
      port->load(world, handover_of(world), rules, hello_.forms.any() || hello_.can_take_rules);
    });
    return port;
  }

  void give_back(std::unique_ptr<Port> port) {
    const bool is_never_loaded = !hello_.forms.any() && !hello_.can_take_rules;
    if (!hello_.can_reload && !is_never_loaded) return;
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(port));
  }

 private:
  std::unique_ptr<Port> take_idle() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return nullptr;
    std::unique_ptr<Port> port = std::move(idle_.back());
    idle_.pop_back();
    return port;
  }

  /// A world is written once, however many processes load it.
  std::shared_ptr<const Handover> handover_of(const OpenWorld& world) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(handovers_, [](const auto& handover) { return handover.expired(); });
    for (const auto& known : handovers_) {
      std::shared_ptr<const Handover> handover = known.lock();
      if (handover && &handover->source() == &world.source()) return handover;
    }
    auto handover = std::make_shared<const Handover>(world.shared_source(), hello_.forms);
    handovers_.push_back(handover);
    if (first_handover_) return handover;
    first_handover_ = handover;
    for (const std::string& loss : handover->losses()) {
      if (options_.note) options_.note(formatted("{} gets the world as data files. {}", name_, loss));
    }
    return handover;
  }

  std::string name_;
  StartPort start_;
  OutsideOptions options_;
  Hello hello_;

  std::mutex mutex_;                                ///< Guards the rest.
  std::shared_ptr<const Handover> first_handover_;  ///< The run's own world, which restarts will need again.
  std::vector<std::weak_ptr<const Handover>> handovers_;
  std::vector<std::unique_ptr<Port>> idle_;
};

class OutsideImplementation final : public Implementation {
 public:
  OutsideImplementation(std::shared_ptr<Fleet> fleet, std::optional<Rules> rules)
      : fleet_(std::move(fleet)), rules_(rules) {}

  [[nodiscard]] std::string name() const override { return fleet_->name(); }

  [[nodiscard]] bool answers(const Op& op) const override {
    const std::vector<const Op*>& ops = fleet_->hello().ops;
    return std::find(ops.begin(), ops.end(), &op) != ops.end();
  }

  /// Only a world file holds the object lists that make a piece of a world behave as it did within the whole.
  [[nodiscard]] bool takes_any_world() const override {
    const Hello& hello = fleet_->hello();
    if (hello.forms.any()) return hello.can_reload && hello.forms.file;
    return std::all_of(hello.ops.begin(), hello.ops.end(), [](const Op* op) { return op->reads == Reads::nothing; });
  }

  [[nodiscard]] std::shared_ptr<const Implementation> under(Rules rules) const override {
    return fleet_->hello().can_take_rules ? std::make_shared<OutsideImplementation>(fleet_, rules) : nullptr;
  }

  [[nodiscard]] std::unique_ptr<Runner> start(const OpenWorld& world) const override {
    const auto supply = [&](bool may_have_served) {
      return [fleet = fleet_, world, rules = rules_, may_have_served] {
        return fleet->port_in(world, rules, may_have_served);
      };
    };
    const auto give_back = [fleet = fleet_](std::unique_ptr<Port> port) { fleet->give_back(std::move(port)); };
    return supervise({supply(true), supply(false), give_back, fleet_->hello().can_trace});
  }

 private:
  std::shared_ptr<Fleet> fleet_;
  std::optional<Rules> rules_;
};

}  // namespace

std::shared_ptr<const Implementation> open_implementation(std::string_view name, const OutsideOptions& options) {
  const std::size_t colon = name.find(':');
  const std::string kind = lower_case(name.substr(0, colon));
  if (kind != "pipe" && kind != "plugin") {
    const std::string hint =
        colon == std::string_view::npos || kind == "fault" ? "" : did_you_mean(kind, {"pipe", "plugin", "fault"});
    if (!hint.empty()) throw Error(formatted("unknown kind of implementation {}{}", in_quotes(kind), hint));
    return built_in(name);
  }
  const std::string target(colon == std::string_view::npos ? "" : name.substr(colon + 1));
  if (target.find_first_not_of(' ') == std::string::npos) {
    throw Error(formatted("{} names nothing to run: write pipe:COMMAND or plugin:PATH", in_quotes(name)));
  }
  const auto start = [=] { return kind == "pipe" ? start_pipe(target, options) : start_plugin(target, options); };
  return std::make_shared<OutsideImplementation>(std::make_shared<Fleet>(kind + ":" + target, start, options),
                                                 std::nullopt);
}

}  // namespace samestep
