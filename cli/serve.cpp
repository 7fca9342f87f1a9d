#include "harness/candidates/serve.hpp"

#include "cli/common.hpp"
#include "cli/output.hpp"
#include "harness/candidates/plugin_host.hpp"
#include "platform/console.hpp"
#include "platform/files.hpp"

namespace samestep::cli {
namespace {

class Serve : public Command {
 public:
  void declare(Options& options) override {
    common_.declare_candidate(options);
    common_.declare_world(options);
  }

  Exit run() override {
    if (is_terminal(stdin)) note("waiting for cases on standard input, one JSON object on each line");
    // A world that was named is opened at once, so that a wrong name is not taken for the fault of a case.
    std::optional<OpenWorld> named;
    if (!common_.world.empty()) named = common_.open_world();
    const auto default_world = [&] { return named ? *named : common_.open_world(); };
    return serve(common_.open_candidate(), default_world, stdin, stdout) == 0 ? Exit::same : Exit::bad_input;
  }

 private:
  Common common_;
};

class PluginWorker : public Command {
 public:
  void declare(Options& options) override { options.text("PATH", {}, path_, "the plug-in").required(); }

  Exit run() override {
    host_plugin(path_from_utf8(path_), stdin, stdout);
    return Exit::same;
  }

 private:
  std::string path_;
};

}  // namespace

std::unique_ptr<Command> make_serve() { return std::make_unique<Serve>(); }
std::unique_ptr<Command> make_plugin_worker() { return std::make_unique<PluginWorker>(); }

}  // namespace samestep::cli
