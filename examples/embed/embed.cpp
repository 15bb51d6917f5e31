// Predicts 16 kHz audio block by block, as in an audio callback:
//   sox speech.wav -t f64 - | embed > predicted.f64

#include <array>
#include <cstdio>
#include <foreflow.hpp>
#include <print>

int main() try {
  foreflow::Description graph;
  graph.input("in").node("predictor", "auto", {{"in", "in"}}).output("out", "predictor");
  foreflow::Processor processor(graph, {.rate = 16000});

  std::array<double, 64> block{};
  std::array<double, 64> prediction{};
  while (const std::size_t frames = std::fread(block.data(), sizeof(double), block.size(), stdin)) {
    processor.process({block.data(), frames},
                      {prediction.data(), frames});  // no allocation, no lock
    std::fwrite(prediction.data(), sizeof(double), frames, stdout);
  }
  return 0;
} catch (const std::exception& error) {
  std::println(stderr, "{}", error.what());
  return 1;
}
