#include <doctest/doctest.h>

#include <algorithm>

#include "harness/candidates/built_in.hpp"
#include "harness/cases/case.hpp"
#include "harness/cases/case_files.hpp"
#include "harness/cases/verify.hpp"
#include "platform/files.hpp"
#include "testing/support.hpp"
#include "world/open.hpp"
#include "world/world_file.hpp"

namespace samestep {
namespace {

namespace fs = std::filesystem;

void check_all_pass(const fs::path& folder, const std::string& world, std::uint64_t cases) {
  const OpenWorld opened = open_world(world);
  for (const std::string name : {"graph", "flat"}) {
    const Verification result = verify(*built_in(name), opened, {.paths = {folder}});
    INFO(name, " in ", world, ": ", result.first_mismatches.empty() ? "" : result.first_mismatches.front().place);
    CHECK(result.cases == cases);
    CHECK(result.mismatches == 0);
  }
}

Verification verify_text(std::string_view text, VerifyOptions options = {}, std::string_view name = "cases.jsonl") {
  const testing::ScratchFolder folder;
  options.paths = {folder.write(name, text)};
  return verify(*built_in("flat"), open_world({}), options);
}

constexpr std::string_view kRight = R"({"id":"right","op":"dot","in":{"a":[1,2,3],"b":[1,1,1]},"out":{"result":6}})";
constexpr std::string_view kWrong =
    R"({"id":"wrong","op":"negate","tags":"edge odd","in":{"a":[0,1,1]},"out":{"result":[0,-1,-1]}})";

TEST_CASE("the sample of ACE's recorded cases passes") {
  check_all_pass(testing::project_file("fixtures/vectors"), "town", 3020);
}

TEST_CASE("all of ACE's recorded cases pass, from the town and from its data files") {
  const auto vectors = testing::external_data("vectors");
  if (!vectors) return;
  check_all_pass(*vectors, "town", 39022);
  check_all_pass(*vectors, to_utf8(*vectors / "dat"), 39022);
}

TEST_CASE("the recorded cases catch a spoiled bake, and so do the recorded traces") {
  for (const std::string ops : {"trees", "trace"}) {
    const VerifyOptions options{.paths = {testing::project_file("fixtures/vectors")}, .ops = ops};
    CHECK(verify(*built_in("fault:swap-children"), open_world({}), options).mismatches > 0);
  }
}

TEST_CASE("a mismatch has its place and its field") {
  const Verification result = verify_text("\xEF\xBB\xBF" + std::string(kRight) + "\r\n\r\n" + std::string(kWrong));
  CHECK(result.cases == 2);
  REQUIRE(result.mismatches == 1);
  const RecordedMismatch& mismatch = result.first_mismatches.at(0);
  CHECK(mismatch.place.ends_with("cases.jsonl:3"));
  REQUIRE(mismatch.differences.size() == 1);
  CHECK(mismatch.differences[0].path == "result.x");
  CHECK(mismatch.differences[0].b_bits == "80000000");
}

TEST_CASE("tags and ops leave cases out, but an unknown op is an error all the same") {
  const std::string both = std::string(kRight) + "\n" + std::string(kWrong);
  CHECK(verify_text(both, {.skip_tags = {"odd"}}).left_out == 1);
  CHECK(verify_text(both, {.skip_tags = {"od"}}).notes.size() == 1);
  CHECK(verify_text(both, {.ops = "dot"}).mismatches == 0);
  CHECK(
      testing::fails_with(R"(did you mean "dot")", [] { verify_text(R"({"op":"dott","in":{}})", {.ops = "cross"}); }));
  CHECK(testing::fails_with(R"(no "out")", [] { verify_text(R"({"op":"dot","in":{}})"); }));
}

TEST_CASE("an ignored field is not compared") {
  const std::string text = R"({"op":"try_normalize","in":{"v":[2,0,0]},"out":{"small":false,"v":[9,9,9]}})";
  CHECK(verify_text(text).mismatches == 1);
  CHECK(verify_text(text, {.comparison = {Scope::all, {"v"}}}).mismatches == 0);
}

TEST_CASE("a .json file is one case, an array of cases, or lines") {
  CHECK(verify_text("{\n" + std::string(kRight.substr(1)), {}, "a.json").cases == 1);
  CHECK(verify_text("[" + std::string(kRight) + ",\n" + std::string(kRight) + "]", {}, "a.json").cases == 2);
  CHECK(verify_text(std::string(kRight) + "\n" + std::string(kRight), {}, "a.JSON").cases == 2);
}

TEST_CASE("a refusal agrees only with a recorded refusal") {
  const std::string start = R"({"op":"hits_solid","in":{"tree":{"cell":"0x12340100"}},)";
  CHECK(verify_text(start + R"("refused":"no such cell"})").mismatches == 0);
  CHECK(verify_text(start + R"("out":{"result":false}})").mismatches == 1);
  CHECK(verify_text(R"({"op":"dot","in":{},"refused":"why not"})").mismatches == 1);
}

TEST_CASE("a case that embeds a world runs in it") {
  world::World raised = *world::town()->whole();
  raised.land_heights.fill(7);
  JsonWriter world;
  world::write_world(world, raised);
  const std::string start = R"({"op":"terrain_height","in":{"landblock":"A9B4","point":[5,5,0]},"out":{"height":7})";
  CHECK(verify_text(start + R"(,"world":)" + world.text() + "}").mismatches == 0);
  CHECK(verify_text(start + "}").mismatches == 1);
}

TEST_CASE("a trace finds its case in a file beside it, or says that it cannot") {
  const fs::path traces = testing::project_file("fixtures/vectors/traces.jsonl");
  CHECK(verify(*built_in("flat"), open_world({}), {.paths = {traces}}).cases == 32);
  CHECK(testing::fails_with("it traces the case", [&] { verify_text(read_text_file(traces)); }));
}

/// With the members of each object in order of key.
std::string canonical(Json json) {
  std::vector<std::string> parts;
  switch (json.kind()) {
    case JsonKind::null: return "null";
    case JsonKind::boolean: return json.boolean() ? "true" : "false";
    case JsonKind::number: return std::to_string(json.f64());
    case JsonKind::string: return "'" + std::string(json.string()) + "'";
    case JsonKind::array:
      for (const Json item : json.items()) parts.push_back(canonical(item));
      break;
    case JsonKind::object:
      for (const Json member : json.members()) parts.push_back(std::string(member.key()) + ":" + canonical(member));
      std::sort(parts.begin(), parts.end());
  }
  std::string text = "(";
  for (const std::string& part : parts) text += part + ",";
  return text + ")";
}

TEST_CASE("outputs are written in just the shape in which ACE's were recorded") {
  CaseCodec codec(open_world({}));
  for (const CaseFile& file : find_case_files({testing::project_file("fixtures/vectors")})) {
    visit_cases(file, [&](const CaseText& text) {
      if (text.json["op"].string() == "trace") return false;
      JsonWriter out;
      codec.write(out, codec.read(text.json));
      const std::string written = canonical(JsonDocument(out.text(), "written").root()["out"]);
      const std::string recorded = canonical(text.json["out"]);
      INFO(text.place);
      CHECK(written == recorded);
      return written == recorded;
    });
  }
}

}  // namespace
}  // namespace samestep
