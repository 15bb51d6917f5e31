#include <fstream>

#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;

TEST_CASE("Each vector's graph gives its expected output, on every instruction set") {
  const std::string name =
      GENERATE("lms", "nlms", "rls", "prnn_sg", "prnn_nsg", "prnn_gauss_newton", "haykin_li",
               "prnn_module_pipeline", "cern_sg", "cern_gauss_newton", "feedback_loop");
  CAPTURE(name);
  const std::string stem = SOURCE_DIR "/tests/fixtures/vectors/" + name;
  std::ifstream table(stem + ".expected.csv");
  table.ignore(2);
  const Signal expected(std::istream_iterator<double>(table), {});
  REQUIRE(expected.size() > 500);

  Description graph = Description::from_file(stem + ".yaml");
  graph.nodes.set("out", Value::map({{"type", "recorder"}, {"in", "y"}}));
  for_each_instruction_set([&] {
    Session session(graph, {});
    session.run();
    CHECK(largest_difference(recordings(session).at("out"), expected) < 1e-8);
  });
}
