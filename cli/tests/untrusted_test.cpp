/// What a file from someone else can make the program do. docs/limits.md states it.
#ifndef _WIN32

#include <doctest/doctest.h>

#include <set>

#include "cli/tests/program.hpp"
#include "platform/files.hpp"
#include "testing/support.hpp"
#include "world/format.hpp"

namespace samestep::testing {
namespace {

/// Runs `samestep` in the folder, with 1 GiB of address space unless AddressSanitizer needs more.
Run capped(const ScratchFolder& folder, const std::string& arguments) {
  const std::string script = formatted(
      "cd '{}' && if (ulimit -v 1048576 && samestep --version) >/dev/null 2>&1; then ulimit -v 1048576; fi; samestep "
      "{}",
      to_utf8(folder.path()), arguments);
  return run_to_end(Process::shell(script, path_from_utf8(PATH_OF_SAMESTEP).parent_path()));
}

std::string with_every(std::string text, std::string_view old, const std::string& by) {
  REQUIRE(text.find(old) != std::string::npos);
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + by.size())) {
    text.replace(at, old.size(), by);
  }
  return text;
}

std::string copies_of(std::string_view item, std::size_t count) {
  std::string text(item);
  for (std::size_t i = 1; i < count; ++i) text.append(",").append(item);
  return text;
}

std::set<std::string> files_below(const ScratchFolder& folder) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
    if (entry.is_regular_file()) names.insert(entry.path().lexically_relative(folder.path()).generic_string());
  }
  return names;
}

constexpr std::string_view kSentArtifact = "sent/mismatches/hits_solid-0.json";

/// Leaves a report in `sent`, with `by` wherever it had `old`.
void receive_report(const ScratchFolder& folder, std::string_view old, const std::string& by) {
  const std::string sweep = "sweep --candidate fault:swap-children --ops hits_solid --cases 20 --threads 1 --out sent";
  REQUIRE(capped(folder, sweep).ended_with(1));
  REQUIRE(read_text_file(folder / kSentArtifact).find(old) != std::string::npos);
  for (const std::string& name : files_below(folder)) {
    const std::string text = read_text_file(folder / name);
    if (text.find(old) != std::string::npos) folder.write(name, with_every(text, old, by));
  }
}

TEST_CASE("only the command line runs a command or loads a library") {
  // Trying to load the library would be an error, since it is absent.
  for (const std::string name : {"pipe:touch started", "plugin:./absent.so"}) {
    for (const std::string_view side : {"\"graph\"", "\"fault:swap-children\""}) {
      INFO(name, " in place of ", side);
      const ScratchFolder folder;
      receive_report(folder, side, "\"" + name + "\"");
      CHECK(capped(folder, formatted("replay {} --trace", kSentArtifact)).ended_with(1));
      CHECK(capped(folder, formatted("shrink {}", kSentArtifact)).was_refused("only stores an answer"));
      CHECK(capped(folder, "verify sent/mismatches").ended_with(0));
      CHECK(capped(folder, "merge sent --out merged").ended_with(1));
      CHECK(capped(folder, "sweep --ops hits_solid --cases 20 --threads 1 --known sent").ended_with(0));
      CHECK_FALSE(std::filesystem::exists(folder / "started"));

      const Run chosen = capped(folder, formatted("replay {} --candidate '{}'", kSentArtifact, name));
      CHECK(
          (name.starts_with("pipe") ? std::filesystem::exists(folder / "started") : chosen.was_refused("cannot load")));
    }
  }
}

TEST_CASE("a name in a file never chooses where output goes") {
  const ScratchFolder folder;
  receive_report(folder, "hits_solid-0", "../../planted");
  std::set<std::string> expected = files_below(folder);
  CHECK(capped(folder, "merge sent --out merged").was_refused("not the mismatch that the summary beside it lists"));
  CHECK(capped(folder, formatted("shrink {}", kSentArtifact)).ended_with(1));
  CHECK(capped(folder, formatted("replay {} --save kept.json", kSentArtifact)).ended_with(1));
  expected.insert({"sent/mismatches/hits_solid-0.shrunk.json", "kept.json"});
  CHECK(files_below(folder) == expected);
}

TEST_CASE("a small file that stands for gigabytes is refused by the limit that it passes") {
  const ScratchFolder folder;
  folder.write("ticks.json", formatted(R"({{"op":"trajectory","in":{{}},"out":{{"ticks":[{{"cells":[{}]}},{}]}}}})",
                                       copies_of("1", 20'000), copies_of("{}", 50'000)));
  CHECK(capped(folder, "verify ticks.json").was_refused("out.ticks: it takes more than the limit of 128 MiB"));

  const std::string lapse =
      formatted(R"("candidate_lapse":{{"kind":"failed","cause":"","details":"","missing":[{}],"earlier":[]}},"traces")",
                copies_of("\"\"", 1'000'001));
  receive_report(folder, "\"traces\"", lapse);
  CHECK(capped(folder, formatted("replay {}", kSentArtifact)).was_refused("missing: a list has at most 1000000"));
}

}  // namespace
}  // namespace samestep::testing

#endif
