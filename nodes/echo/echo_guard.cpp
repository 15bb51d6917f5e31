#include "framework/node/catalog.hpp"
#include "nodes/echo/guard.hpp"

namespace foreflow {
namespace {

class EchoGuard final : public Phased<EchoGuard> {
 public:
  void check() const override { require_same_width(echo, microphone); }
  [[nodiscard]] Demand demand() const override {
    return {3 * static_cast<double>(microphone.width())};
  }
  void prepare() override { guards_.assign(microphone.width(), dsp::echo::Guard(context.rate)); }

  void learn(std::size_t n) {
    for (std::size_t c = 0; c < guards_.size(); ++c)
      out[n][c] = guards_[c].clean(microphone[n][c], echo[n][c]);
  }

  void run(std::size_t frames) override {
    const std::size_t width = guards_.size();
    const double* heard = microphone.data();
    const double* estimates = echo.data();
    for (std::size_t c = 0; c < width; ++c) {
      dsp::echo::Guard guard = guards_[c];  // A copy can stay in registers.
      for (std::size_t i = c; i < frames * width; i += width)
        out.data[i] = guard.clean(heard[i], estimates[i]);
      guards_[c] = guard;
    }
  }

  void state(Archive& archive) override { archive.parts("", guards_); }
  [[nodiscard]] bool channelwise() const override { return true; }

 private:
  Input microphone{this, "microphone", "What has the echo in it.", {.phase = Phase::second}};
  Input echo{this, "echo", "An estimate of that echo.", {.phase = Phase::second}};
  Output out{this,
             "out",
             "The microphone minus the estimate, or else the microphone.",
             microphone,
             {.phase = Phase::second}};
  std::vector<dsp::echo::Guard> guards_;
};

const Registration<EchoGuard> registration{"echo_guard", "Echo",
                                           "Subtracts an estimate once it has proved to help, and "
                                           "never so that the result is much louder."};

}  // namespace
}  // namespace foreflow
