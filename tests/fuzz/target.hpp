#pragma once

#include <cstdint>
#include <foreflow.hpp>

/// Defined by each target. It may throw the project's own errors, and nothing else.
void fuzz(const std::string& bytes);

// NOLINTNEXTLINE(misc-definitions-in-headers): each target is a program of one file
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    fuzz({data, data + size});
  } catch (const foreflow::Error&) {
    return 0;
  }
  return 0;
}

/// A graph with every kind of state.
inline foreflow::Processor stateful_graph() {
  return foreflow::Processor(
      foreflow::Description::from_file(SOURCE_DIR "/tests/fixtures/state/every_node.yaml"),
      {.rate = 8000});
}

inline void exercise(foreflow::Processor& processor) {
  const std::vector<double> in{0.1, -0.3, foreflow::missing, 0.2, 0.5, 0, 0.25, -0.1};
  processor.process(in, {});
}
