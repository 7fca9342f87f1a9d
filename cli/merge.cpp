#include "cli/common.hpp"
#include "cli/mismatches.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "reports/folder.hpp"

namespace samestep::cli {
namespace {

class Merge : public Command {
 public:
  void declare(Options& options) override {
    options.texts("DIR", {}, shards_, "the report of each shard").required();
    options.text("--out", "DIR", out_, "where the joined report goes");
    common_.declare_json(options);
  }

  Exit run() override {
    std::vector<std::filesystem::path> shards;
    shards.reserve(shards_.size());
    for (const std::string& name : shards_) shards.push_back(path_from_utf8(name));
    const SweepResult result = reports::merge_reports(shards);
    const std::filesystem::path out = path_from_utf8(out_);
    const reports::ReportFolder folder(out);
    for (const std::filesystem::path& shard : shards) {
      if (folder.would_clear(shard))
        throw Error(to_utf8(shard) + ": the joined report would replace this shard: choose another --out");
    }
    folder.write(result);
    return print_sweep(result, out, common_.json);
  }

 private:
  Common common_;
  std::vector<std::string> shards_;
  std::string out_ = "samestep-report";
};

}  // namespace

std::unique_ptr<Command> make_merge() { return std::make_unique<Merge>(); }

}  // namespace samestep::cli
