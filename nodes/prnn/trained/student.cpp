#include "nodes/prnn/trained/student.hpp"

#include "nodes/prnn/trained/chain.hpp"

namespace foreflow::dsp {
namespace {

class ChainPass final : public Student::Pass {
 public:
  ChainPass(const TrainedNetwork& network, std::size_t most_frames)
      : chain_(network, most_frames) {}

  std::span<const Guess> forward(std::span<const float> features, std::span<float> state) override {
    const TrainedNetwork::Shape& shape = chain_.network->shape;
    chain_.features = features.data();
    chain_.frames = features.size() / Features::pitch(shape.predictions);
    for (std::size_t m = 0; m < shape.modules; ++m) chain_.advance(m, state);
    chain_.read_out();
    return std::span(chain_.guesses).first(chain_.frames);
  }

  void backward(std::span<const Guess> slopes, std::span<float> gradient) override {
    chain_.differentiate(slopes, gradient);
  }

 private:
  Chain chain_;
};

class ChainStudent final : public Student {
 public:
  explicit ChainStudent(TrainedNetwork network) : network_(std::move(network)) {}

  std::span<float> weights() override { return network_.weights; }

  [[nodiscard]] std::vector<Block> blocks() const override {
    std::vector<Block> blocks{network_.shape.readout()};
    for (std::size_t m = 0; m < network_.shape.modules; ++m) {
      blocks.insert(blocks.end(), {network_.shape.input(m), network_.shape.recurrent(m)});
    }
    return blocks;
  }

  [[nodiscard]] std::size_t state_size() const override { return network_.shape.state_size(); }

  [[nodiscard]] std::unique_ptr<Pass> pass(std::size_t most_frames) const override {
    return std::make_unique<ChainPass>(network_, most_frames);
  }

  [[nodiscard]] std::string encode() const override { return network_.encode(); }

 private:
  TrainedNetwork network_;
};

}  // namespace

std::unique_ptr<Student> make_student(TrainedNetwork network) {
  return std::make_unique<ChainStudent>(std::move(network));
}

}  // namespace foreflow::dsp
