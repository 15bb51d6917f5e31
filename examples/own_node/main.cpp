// own_node FILE: scores a node of this program's own on a sound file.

#include <cstdio>
#include <foreflow.hpp>
#include <print>

int main(int count, char** words) try {
  if (count != 2) return 2;
  foreflow::Description graph;
  graph.node("speech", "audio_in", {{"path", words[1]}})
      .node("guess", "smoother", {{"in", "speech"}, {"rate", 0.9}})
      .node("score", "metrics", {{"target", "speech"}, {"prediction", "guess"}});
  foreflow::Session session(graph, {});
  session.run();
  std::fputs(session.summary().json().c_str(), stdout);
  return 0;
} catch (const std::exception& error) {
  std::println(stderr, "{}", error.what());
  return 1;
}
