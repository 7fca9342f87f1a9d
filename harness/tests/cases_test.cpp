#include <doctest/doctest.h>

#include <cstring>
#include <set>

#include "harness/candidates/built_in.hpp"
#include "harness/cases/record.hpp"
#include "harness/inspect.hpp"
#include "harness/ops/c_header.hpp"
#include "harness/schema/c_layout.hpp"
#include "harness/schema/diff.hpp"
#include "platform/files.hpp"
#include "testing/support.hpp"

namespace samestep {
namespace {

Case read_case(std::string_view text) { return CaseCodec(open_world({})).read(JsonDocument(text, "t").root()); }

bool is_refused(std::string_view words, std::string_view text) {
  return testing::fails_with(words, [&] { static_cast<void>(read_case(text)); });
}

std::vector<Difference> input_differences(const std::string& op, const std::string& a, const std::string& b) {
  const Case first = read_case(R"({"op":")" + op + R"(","in":)" + a + "}");
  const Case second = read_case(R"({"op":")" + op + R"(","in":)" + b + "}");
  return differences(*first.op->input, first.input.get(), second.input.get());
}

const std::vector<Case>& cases_of_every_op() {
  static const std::vector<Case> cases = [] {
    std::vector<Case> made;
    const OpenWorld town = open_world({});
    for (const Op& op : all_ops()) {
      record_cases(*built_in("flat"), town, {.ops = {&op}, .cases = 24}, [&](const Case& each) {
        made.push_back(each);
        return true;
      });
    }
    return made;
  }();
  return cases;
}

bool same_value(const Value& a, const Value& b) { return same_bits(a.type(), a.get(), b.get()); }

Value through_c_structs(const Value& value) {
  const CLayout& layout = CLayout::of(value.type());
  std::string bytes;
  ListArena arena;
  std::byte* made = arena.allocate(layout.size());
  layout.write(value.get(), made, arena);
  layout.gather(made, 1, bytes);
  ListArena elsewhere;
  std::byte* received = elsewhere.allocate(bytes.size());
  std::memcpy(received, bytes.data(), bytes.size());
  CHECK_THROWS(layout.link({received, bytes.size() - 1}, 1));
  layout.link({received, bytes.size()}, 1);
  Value copy(value.type());
  layout.read(received, copy.get());
  return copy;
}

TEST_CASE("the cases of every op survive JSON, as changes and as whole state") {
  CaseCodec codec(open_world({}));
  std::set<const Op*> ops;
  for (const Case& original : cases_of_every_op()) {
    INFO(original.id);
    if (original.output) ops.insert(original.op);
    for (const Fields fields : {Fields::changed, Fields::all}) {
      JsonWriter out;
      codec.write(out, original, fields);
      const Case copy = codec.read(JsonDocument(out.text(), original.id).root());
      CHECK(copy.id == original.id);
      CHECK(same_value(copy.input, original.input));
      CHECK(copy.refused == original.refused);
      if (original.output) CHECK(same_value(copy.output.value(), *original.output));
    }
  }
  CHECK(ops.size() == all_ops().size());
}

TEST_CASE("the cases of every op survive the C structs") {
  for (const Case& original : cases_of_every_op()) {
    INFO(original.id);
    CHECK(same_value(through_c_structs(original.input), original.input));
    if (original.output) CHECK(same_value(through_c_structs(*original.output), *original.output));
  }
}

TEST_CASE("the committed C header is current") {
  INFO("run: build/release/samestep ops --c-header > include/samestep/ops.h");
  const bool is_current = read_text_file(testing::project_file("include/samestep/ops.h")) == c_header();
  CHECK(is_current);
}

TEST_CASE("people may type numbers, arrays, other letter case and bare hex") {
  CHECK(input_differences("divide", R"({"a":[1,-0,"3F000000"],"s":2})",
                          R"({"a":" 0x3f800000  80000000 3f000000","s":"40000000"})")
            .empty());
  CHECK(input_differences("land_cell", R"({"cell":"a9b40001"})", R"({"cell":2847145985})").empty());
}

TEST_CASE("a bad case is an error that names the place and the cause") {
  CHECK(
      is_refused(R"(t: in: unknown key "sphear"; did you mean "sphere")", R"({"op":"hits_solid","in":{"sphear":1}})"));
  CHECK(is_refused(R"(did you mean "out")", R"({"op":"dot","in":{},"outt":{}})"));
  CHECK(is_refused("in.a: a vec has 3 floats, but this has 4", R"({"op":"dot","in":{"a":[1,2,3,4]}})"));
  CHECK(is_refused("8 hex digits", R"({"op":"dot","in":{"a":"1 0 0"}})"));
  CHECK(is_refused(R"(out: "result" is missing)", R"({"op":"dot","in":{},"out":{}})"));
  CHECK(is_refused(R"("position.origin" is missing)",
                   R"({"op":"building_cell","in":{},"out":{"position":{"cell":"1","orientation":[1,0,0,0]}}})"));
  CHECK(is_refused(R"(did you mean "negative")", R"({"op":"point_in_polygon_xy","in":{"facing":"negativ"}})"));
  CHECK(is_refused("at most 2 entries", R"({"op":"slide_sphere","in":{"path":{"global_curr_center":[[],[],[]]}}})"));
  CHECK(is_refused("t: rules: unknown", R"({"op":"dot","rules":"ace+nothing","in":{}})"));
}

TEST_CASE("an output keeps the fields that it does not list, but replaces a deeper record whole") {
  const Case read = read_case(R"({"op":"slide_sphere","in":{"path":{"num_sphere":1,"walk_interp":0.5,
      "walkable":{"shape":"0x01000009","polygon":3}}},
      "out":{"result":"ok","normal":[0,0,1],"contact":{},"path":{"walkable":{"cell":"0xA9B40100","polygon":4}}}})");
  const Field& path = *read.op->output->field("path");
  const auto shown = [&](std::string_view name) {
    const Field& field = *path.type->field(name);
    return readable(*field.type, field.in(path.in(read.output->get())));
  };
  CHECK(shown("walk_interp") == "0.5");
  CHECK(shown("walkable") == "{polygon 4, shape 0x00000000, cell 0xA9B40100}");
}

TEST_CASE("differences go by bits, with NaNs equal") {
  const auto found = input_differences("dot", R"({"a":"7fc00000 00000000 3f000000","b":"80000001 7fc00000 00000000"})",
                                       R"({"a":"ffc00001 80000000 3efffffd","b":"00000001 00000000 00000000"})");
  REQUIRE(found.size() == 4);
  CHECK(columns_of(found[0], "x", "y").back() == "sign of zero");
  CHECK(columns_of(found[1], "graph", "flat") ==
        std::vector<std::string>{"a.z", "graph 0.5 (3f000000)", "flat 0.4999999 (3efffffd)", "3 ulp"});
  CHECK(found[2].ulps == 2);
  CHECK(!found[3].ulps);
}

TEST_CASE("differences name list entries, lengths and absent values") {
  const auto found = input_differences("trajectory", R"({"ticks":[{"dt":1},{"dt":1,"jump":[0,0,1]},{"dt":1}]})",
                                       R"({"ticks":[{"dt":1},{"dt":1.0000000000000002}]})");
  REQUIRE(found.size() == 3);
  CHECK(found[0].a == "3 entries");
  CHECK(found[1].path == "ticks[1].dt");
  CHECK(found[1].ulps == 1);
  CHECK(found[2].path == "ticks[1].jump");
  CHECK(found[2].b == "none");
}

TEST_CASE("inspecting counts what the world holds") {
  const OpenWorld town = open_world({});
  double reached = 0;
  const Inspection inspection = inspect(town, [&](double fraction) { reached = fraction; });
  CHECK(reached == 1);
  CHECK(inspection.counts.at(1).name == "cells");
  CHECK(inspection.counts.at(1).value == town.source().whole()->cells.size());
}

}  // namespace
}  // namespace samestep
