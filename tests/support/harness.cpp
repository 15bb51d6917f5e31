#include "tests/support/harness.hpp"

#include <cstring>
#include <random>

#include "framework/base/instruction_set.hpp"
#include "framework/io/frame_reader.hpp"

namespace foreflow::test {
namespace {

class Recorder final : public Sink {
 public:
  void run(std::size_t frames) override {
    samples.insert(samples.end(), in.data(), in.data() + (frames * in.width()));
  }
  Signal samples;

 private:
  Input in{this, "in", ""};
};

const Registration<Recorder> registration{"recorder", "Tests", ""};

}  // namespace

Signal sound(const std::string& path, std::size_t frames) {
  const auto reader = io::open_audio(path, {});
  Signal clip(frames);
  for (std::size_t done = 0; done < clip.size();) {
    done += reader->read(std::span(clip).subspan(done)).value_or(0);
  }
  return clip;
}

Signal speech(std::size_t frames, std::size_t start) {
  const Signal clip = sound(SOURCE_DIR "/data/speech/sense_and_sensibility_2.wav", start + frames);
  return {clip.end() - static_cast<std::ptrdiff_t>(frames), clip.end()};
}

Signal noise(std::size_t frames, unsigned seed) {
  std::mt19937 random(seed);
  Signal samples(frames);
  for (double& sample : samples) sample = std::normal_distribution<double>()(random);
  return samples;
}

Processor processor(const std::string& node, std::size_t channels, const std::string& output) {
  const bool has_target = node.contains("target: target");
  const std::string yaml =
      fmt::format("inputs: [in{}]\noutputs: {{out: {}}}\nnodes:\n  p: {{in: in, {}}}\n",
                  has_target ? ", target" : "", output, node);
  return Processor(Description::from_text(yaml), {.rate = 16000, .channels = {channels}});
}

Signal run(Processor& processor, const Signal& in, const Signal& target) {
  Signal out(in.size() / processor.inputs().front().width * processor.outputs().front().width);
  const std::array<std::span<const double>, 2> inputs{in, target};
  const std::array<std::span<double>, 1> outputs{out};
  processor.process(std::span(inputs).first(processor.inputs().size()), outputs);
  return out;
}

Signal channel_of(const Signal& frames, std::size_t channel, std::size_t width) {
  Signal samples;
  for (std::size_t i = channel; i < frames.size(); i += width) samples.push_back(frames[i]);
  return samples;
}

bool identical(const Signal& a, const Signal& b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(double)) == 0);
}

double largest_difference(const Signal& a, const Signal& b) {
  double largest = a.size() == b.size() ? 0 : HUGE_VAL;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    largest = std::max(largest, is_missing(a[i] - b[i]) ? HUGE_VAL : std::abs(a[i] - b[i]));
  }
  return largest;
}

std::map<std::string, Signal> recordings(const Session& session) {
  std::map<std::string, Signal> found;
  for (const Vertex& vertex : session.graph().vertices) {
    if (const auto* recorder = dynamic_cast<const Recorder*>(vertex.node.get())) {
      found[vertex.name()] = recorder->samples;
    }
  }
  return found;
}

std::map<std::string, Signal> record(const std::string& yaml, const RunOptions& options) {
  Session session(Description::from_text(yaml), {}, options);
  session.run();
  return recordings(session);
}

void for_each_instruction_set(const std::function<void()>& work) {
  using enum InstructionSet;
  for (const InstructionSet set : {avx512, avx2, baseline}) {
    if (set > best_instruction_set()) continue;
    instruction_set = set;
    work();
  }
  instruction_set = best_instruction_set();
}

}  // namespace foreflow::test
