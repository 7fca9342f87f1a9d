/// An input is a file of cases in the built-in town. It is verified, and sent to `samestep serve`.

#include <cstdio>
#include <map>

#include "fuzz/mutators.hpp"
#include "fuzz/target.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/candidates/serve.hpp"
#include "harness/cases/case.hpp"
#include "harness/cases/case_files.hpp"
#include "harness/cases/verify.hpp"
#include "platform/files.hpp"

namespace samestep::fuzz {
namespace {

void serve_file(const std::filesystem::path& file, const OpenWorld& town) {
  using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const Stream in(std::fopen(file.string().c_str(), "rb"), std::fclose);
  const Stream out(std::fopen((scratch_folder() / "replies").string().c_str(), "wb"), std::fclose);
  serve(built_in("graph"), [&] { return town; }, in.get(), out.get());
}

void run_cases(std::string_view input) {
  static const OpenWorld town = open_world("town");
  const std::filesystem::path file = scratch_file("cases.json", input);
  succeeds([&] {
    JsonWriter out;
    write_verification(out, verify(*built_in("flat"), town, {.paths = {file}}));
  });
  // A `load` with a path would have it read any file of this machine.
  if (input.find("path\":\"") == std::string_view::npos) serve_file(file, town);
}

/// A few recorded cases of each op, and each trace with its case.
Seeds recorded_cases() {
  constexpr int kOfEachOp = 3;
  Seeds seeds;
  std::map<std::string, std::string> by_id;
  std::map<std::string, int> counts;
  std::vector<std::pair<std::string, std::string>> traces;
  for (const std::filesystem::path& file : project_files("fixtures/vectors")) {
    LineReader reader(file);
    while (const auto line = reader.next()) {
      const JsonDocument document(line->text, "a vector");
      const std::string op(document.root()["op"].string());
      const std::string& text = by_id[id_of(document.root())] = std::string(line->text) + "\n";
      if (++counts[op] > kOfEachOp) continue;
      op == "trace" ? void(traces.emplace_back(text, document.root()["in"]["case"].string())) : seeds.push_back(text);
    }
  }
  for (const auto& [trace, id] : traces) seeds.push_back(trace + by_id[id]);
  return seeds;
}

Seeds case_seeds() {
  Seeds seeds = recorded_cases();
  seeds.push_back("{\"type\":\"hello\",\"protocol\":1}\n{\"type\":\"load\",\"rules\":\"ace+true_boxes\"}\n" + seeds[0]);
  for (const char* folder : {"fixtures/scenes", "fixtures/rules", "fixtures/walks"}) {
    for (const std::filesystem::path& file : project_files(folder)) seeds.push_back(bytes_of(file));
  }
  return seeds;
}

}  // namespace

const Target kCases{"cases", run_cases, case_seeds, mutate_text};

}  // namespace samestep::fuzz
