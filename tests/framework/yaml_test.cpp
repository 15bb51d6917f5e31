#include "framework/graph/yaml.hpp"

#include "framework/base/text.hpp"
#include "tests/support/catch.hpp"

using namespace foreflow;

TEST_CASE("Slips of typing are refused by name and place") {
  const auto slip = GENERATE(table<std::string, std::string>({
      {"a:\n\tb: 1\n", "f:2:1: a tab indents"},
      {"a: \"open\nb: 2\n", "f:1:4: this quote is unclosed"},
      {"a: {b: 'open}\nc: {d: 'e'}\n", "f:1:8: this quote is unclosed"},
      {"a: x, '90s\nb:\n  c: 1\n\td: 2\n", "f:4:1: a tab indents"},
      {"a: x, '90s\nb: 'open\nc: 2\n", "f:2:4: this quote is unclosed"},
      {"a: {step: 0,5}\n", "f:1:11: '0,5' has a decimal comma; write 0.5"},
      {"a: {step:1}\n", "needs a space after the colon"},
      {"a: 1\nb: 2\na: 3\n", "f:3:1: the key 'a' is repeated (first on line 1)"},
      {"a: 1\n---\nb: 2\n", "f:3:1: a second document"},
      {"a: \"C:\\data\"\n", "single quotes"},
      {"a: &x [*x]\n", "inside its own anchor"},
      {std::string(100, '[') + std::string(100, ']'), "nested more than"},
  }));
  CHECK_MENTIONS(refusal_of([&] { parse_yaml(std::get<0>(slip), "f"); }), std::get<1>(slip));
}

TEST_CASE("Harmless variations give the same document") {
  const std::string text = GENERATE(
      "\xEF\xBB\xBF"
      "a: {b: it's}\n",
      "a:\r\n  b: it's\r\n", "---\na: {b: 'it''s'}  # \"\n...\n", "a:\t{b: \"it's\"}\n\t\n---\n",
      "{\n\t\"a\": {\"b\": \"it's\"}\n}");
  CAPTURE(text);
  CHECK(to_yaml(parse_yaml(text, "f")) == "a:\n  b: it's\n");
}

TEST_CASE("Quotes and tabs inside text are text") {
  const auto [yaml, text] = GENERATE(table<std::string, std::string>({
      {"a: Sales, '90s only\n", "Sales, '90s only"},
      {"a: 5, \"or so\nb: 1\n", "5, \"or so"},
      {"a: |\n  note: 'tis\n  \tindented\n  - \"x\nb: 1\n", "note: 'tis\n\tindented\n- \"x\n"},
      {"a: >\n  one, 'two\n", "one, 'two\n"},
      {"a: 'wrapped\n  by a program'\nb: 1\n", "wrapped by a program"},
      {"b: [1,\n  \t2]\na: &x 'it''s'\n", "it's"},
  }));
  CHECK(parse_yaml(yaml, "f").find("a")->text == text);
}

TEST_CASE("Numbers are decimal, finite and whole words") {
  CHECK(parse_number("010") == 10);
  CHECK(parse_number("+1e-3") == 0.001);
  for (const char* text : {"", "0x10", "1_000", "inf", "nan", "1e999", "1 ", "+-1"}) {
    CHECK_FALSE(parse_number(text));
  }
}
