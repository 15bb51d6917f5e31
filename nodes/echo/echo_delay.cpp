#include "framework/node/catalog.hpp"
#include "nodes/echo/delay_finder.hpp"

namespace foreflow {
namespace {

using dsp::echo::DelayFinder;

class EchoDelay final : public Phased<EchoDelay> {
 public:
  [[nodiscard]] Demand demand() const override {
    const auto channels = static_cast<double>(microphone.width());
    return {8 * channels, DelayFinder::numbers(context.rate) * channels};
  }

  void prepare() override {
    finders_.clear();
    for (std::size_t c = 0; c < microphone.width(); ++c) {
      finders_.push_back(std::make_unique<DelayFinder>(context.rate, reference.width()));
    }
  }

  void predict(std::size_t n) {
    for (std::size_t c = 0; c < finders_.size(); ++c) out[n][c] = finders_[c]->delay();
  }

  void learn(std::size_t n) {
    for (std::size_t c = 0; c < finders_.size(); ++c) add(c, n, 1);
  }

  void run(std::size_t frames) override {
    for (std::size_t c = 0; c < finders_.size(); ++c) {
      for (std::size_t n = 0; n < frames;) {
        const std::size_t end = std::min(frames, n + finders_[c]->room());
        const double delay = finders_[c]->delay();
        add(c, n, end - n);
        for (; n < end; ++n) out[n][c] = delay;
      }
    }
  }

  void state(Archive& archive) override {
    for (std::size_t c = 0; c < finders_.size(); ++c) archive.part(std::to_string(c), *finders_[c]);
  }

 private:
  void add(std::size_t c, std::size_t n, std::size_t frames) {
    finders_[c]->add(reference[n].data(), &microphone[n][c], finders_.size(), frames);
  }

  Input reference{
      this,
      "reference",
      "What causes the echo; its channels are added, with signs at which they do not cancel.",
      {.phase = Phase::second}};
  Input microphone{this, "microphone", "What has the echo in it.", {.phase = Phase::second}};
  Output out{this, "out",
             "The delay in frames, for each microphone. It is missing until one stands out.",
             microphone};
  std::vector<std::unique_ptr<DelayFinder>> finders_;
};

const Registration<EchoDelay> registration{
    "echo_delay", "Echo", "Finds by how much an echo follows its reference, from -100 to 600 ms."};

}  // namespace
}  // namespace foreflow
