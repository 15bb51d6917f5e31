#include "apps/jobs/series.hpp"

#include "framework/runtime/session.hpp"

namespace foreflow::jobs {

Series Series::read(const Value& source, std::size_t most_frames,
                    std::atomic<std::size_t>* samples_held, TimeAxis* time) {
  Description graph;
  graph.nodes.set("input", source);
  Session session(graph, {});
  Source& input = *session.graph().sources().front();
  if (session.is_live()) refuse({}, "a microphone has no end; record it, and name the file");
  Environment& environment = *input.context.environment;
  const auto labels = environment.shared<table::Labels>("input");
  if (time) time->follow(*labels, environment);
  Series series{.channels = input.declared.outputs.front()->width,
                .rate = session.graph().rate,
                .cadence = Cadence::of(environment),
                .columns = labels->columns};
  std::atomic<std::size_t> own = 0;
  std::atomic<std::size_t>& held = samples_held ? *samples_held : own;
  std::vector<double> block(4096 * series.channels);
  for (auto count = input.read(block); count != 0; count = input.read(block)) {
    const std::size_t frames = std::min(count.value_or(0), most_frames - series.frames());
    if (time) time->advance(series.frames(), frames);
    held += frames * series.channels;
    if (held > limits::held_samples)
      refuse({}, "the input exceeds the limit of {} samples in memory; use less of it",
             limits::held_samples);
    series.samples.insert(series.samples.end(), block.data(),
                          block.data() + (frames * series.channels));
    if (series.frames() == most_frames) break;
  }
  series.samples.shrink_to_fit();
  series.warnings = session.summary().warnings;
  return series;
}

std::vector<double> Series::channel(std::size_t which) const {
  std::vector<double> values;
  for (std::size_t i = which; i < samples.size(); i += channels) values.push_back(samples[i]);
  return values;
}

}  // namespace foreflow::jobs
