#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class Select final : public Phased<Select> {
 public:
  void configure() override { picks_ = channels.counts(); }

  void check() const override {
    for (const std::size_t pick : picks_) {
      if (pick > in.width()) {
        refuse(channels.where(), "'in' has no channel {}; choose from 1 to {}", pick, in.width());
      }
    }
  }

  void predict(std::size_t n) {
    for (std::size_t c = 0; c < picks_.size(); ++c) out[n][c] = in[n][picks_[c] - 1];
  }

  [[nodiscard]] std::optional<Copy> copy_of(std::size_t channel) const override {
    return Copy{&in, picks_[channel] - 1};
  }

 private:
  Input in{this, "in", "The stream to choose from."};
  Output out{this, "out", "The chosen channels.", [this] { return channels->size(); }};
  Numbers channels{this,
                   "channels",
                   "One channel or a list of them, counted from 1.",
                   {.min = 1, .required = true}};
  std::vector<std::size_t> picks_;
};

const Registration<Select> registration{"select", "Arithmetic",
                                        "Picks, reorders or repeats channels."};

}  // namespace
}  // namespace foreflow
