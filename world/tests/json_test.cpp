#include "world/json.hpp"

#include <doctest/doctest.h>

#include "testing/support.hpp"
#include "world/json_writer.hpp"
#include "world/rng.hpp"
#include "world/spelling.hpp"

namespace samestep {
namespace {

std::uint32_t float_bits(std::string_view text) { return bits_of(JsonDocument(text, "t").root().f32()); }

std::string parse_error(std::string_view text) {
  return testing::error_of([&] { static_cast<void>(JsonDocument(text, "t")); });
}

TEST_CASE("a float is rounded once, and keeps the sign of its zero") {
  CHECK(float_bits("7.038531e-26") == 0x15AE43FD);
  CHECK(float_bits("-0") == 0x80000000);
  CHECK(float_bits("0") == 0);
  CHECK(float_bits("-1e-60") == 0x80000000);
  CHECK(float_bits("1e-45") == 1);
  CHECK(float_bits("1152921573326323713") == 0x5D800001);  // Just above a midpoint that a double would land on.
  CHECK(testing::fails_with("fits a 32-bit float", [] { float_bits("1e39"); }));
}

TEST_CASE("a written float reads back, directly and through a double") {
  Rng rng{1};
  std::vector<std::uint32_t> patterns{0x15AE43FD, 0x95AE43FD, 0x80000000, 1, 0x7F7FFFFF};
  while (patterns.size() < 5000) patterns.push_back(static_cast<std::uint32_t>(rng.next()));
  for (const std::uint32_t bits : patterns) {
    if (!std::isfinite(float_from_bits(bits))) continue;
    const JsonDocument document(shortest_decimal(float_from_bits(bits)), "t");
    CHECK((bits_of(document.root().f32()) == bits && bits_of(narrow(document.root().f64())) == bits));
  }
  CHECK(shortest_decimal(-0.0F) == "-0.0");
  CHECK(shortest_decimal(0.1F) == "0.1");
}

TEST_CASE("accessors name the place of what is wrong") {
  const JsonDocument document(R"({"a": [1, {"id": "a9B4", "n": 3.0, "z": "x\u0000y"}], "big": 18446744073709551615})",
                              "t");
  const Json inner = document.root()["a"].items()[1];
  CHECK(inner["id"].hex() == 0xA9B4);
  CHECK(inner["n"].integer(0, 3) == 3);
  CHECK(inner["z"].string().size() == 3);
  CHECK(document.root()["big"].unsigned_integer() == 0xFFFFFFFFFFFFFFFF);
  CHECK(testing::error_of([&] { static_cast<void>(inner["n"].string()); }) ==
        "t: a[1].n: expected a string, found 3.0");
  CHECK(testing::error_of([&] { static_cast<void>(inner["m"]); }) == R"(t: a[1]: "m" is missing)");
  for (const char* text : {"", "0x", "-1", "0x100000000", " 1", "1g"}) CHECK_FALSE(parse_hex(text).has_value());
}

TEST_CASE("bad JSON is refused with its line and column") {
  CHECK(parse_error("{\n  \"a\": 1,\n}") == "t: line 3, column 1: not valid JSON: no comma may follow the last item");
  CHECK(parse_error("[1,NaN]").ends_with("JSON has no NaN or Infinity; write the float as a string"));
  CHECK(parse_error("[1, -Infinity]").ends_with("JSON has no NaN or Infinity; write the float as a string"));
  CHECK(parse_error("// mine\n[1]") == "t: line 1, column 1: not valid JSON: JSON has no comments");
  CHECK(parse_error("```json\n[1]\n```").ends_with("take away the Markdown fence around it"));
  CHECK(parse_error("{'a': 1}").ends_with("strings need straight double quotes"));
  CHECK(parse_error("[True]").ends_with("write true, false and null in lower case"));
  CHECK(parse_error("[\"caf\xE9\"]").ends_with("this is not UTF-8 text; save the file as UTF-8"));
  CHECK(parse_error("[1, 2") == "t: column 6: not valid JSON: the text ends too early; is it cut off?");
  CHECK(parse_error(std::string_view("1\0x", 3)) == "t: column 2: not valid JSON: a zero byte");
  CHECK(parse_error(" \n") == "t: is empty");
  CHECK(parse_error(R"([0, {"k": {"a": 1, "a": 2}}])") == R"(t: [1].k: the key "a" appears twice)");
  CHECK(parse_error(std::string(kMaxJsonDepth, '[') + std::string(kMaxJsonDepth, ']')) == "(no error)");
  CHECK(parse_error(std::string(1'000'000, '[')) == "t: nests deeper than the limit of 2100 levels");
}

TEST_CASE("the writer lays out, escapes and repairs") {
  JsonWriter out(JsonLayout::indented);
  out.begin_object().key("row").begin_array(JsonLayout::one_line).integer(-1).begin_object().key("k").null();
  out.end_object().f32(float_from_bits(0x7F800000)).f64(2).end_array().key("none").begin_array().end_array();
  out.key("text").string("\"\\\n\x01\xC3\xA9\xC3\xED\xA0\x80").end_object();
  const std::string replaced = "\xEF\xBF\xBD";
  CHECK(out.text() ==
        "{\n  \"row\": [-1,{\"k\":null},\"7f800000\",2.0],\n  \"none\": [],\n"
        "  \"text\": \"\\\"\\\\\\n\\u0001\xC3\xA9" +
            replaced + replaced + replaced + replaced + "\"\n}");
}

TEST_CASE("a mistyped word gets the nearest match, if one is near") {
  const std::vector<std::string> words{"sweep", "verify", "find_walkable"};
  CHECK(did_you_mean("swepe", words) == R"(; did you mean "sweep"?)");
  CHECK(did_you_mean("VERIFY", words) == R"(; did you mean "verify"?)");
  CHECK(did_you_mean("walk", words) == R"(; did you mean "find_walkable"?)");
  CHECK(did_you_mean("bake", words).empty());
}

}  // namespace
}  // namespace samestep
