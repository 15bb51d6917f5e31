#include "framework/io/sample_coding.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/coding/error_shape.hpp"

namespace foreflow {
namespace {

/// Each value of the alphabet gets the probability of all the errors that end nearest to it. The
/// last sample gets some more, which makes digital silence all but free.
class RangeCoder final : public Phased<RangeCoder> {
 public:
  void check() const override {
    for (const Input* port : {&in, &prediction, &scale}) {
      if (port->wired()) require_one_channel(*port);
    }
  }

  [[nodiscard]] Demand demand() const override { return {60, 1000}; }

  void prepare() override {
    coding_ = &io::SampleCoding::of(*this);
    every_value_ = io::Alphabet(depth);
    full_scale_ = static_cast<double>(every_value_.size()) / 2;
    shapes_.fill({});
    repeat_odds_.fill(0.001);
    last_ = 0;
    repeats_ = 0;
  }

  void predict(std::size_t n) {
    io::RangeCoder* coder = coding_->coder;
    if (!in.wired() && !coder) {
      throw FrameFault(n, "it has no 'in', and only `foreflow decompress` can give it a code");
    }
    if (in.wired() && is_missing(in[n][0])) {
      out[n][0] = missing;
      if (bits.wanted()) bits[n][0] = missing;
      return;
    }
    const io::Alphabet& alphabet = coding_->alphabet ? *coding_->alphabet : every_value_;
    const Odds odds = odds_of(alphabet, full_scale_ * prediction[n][0], full_scale_ * scale[n][0]);
    std::uint64_t rank =
        alphabet.nearest(in.wired() ? full_scale_ * in[n][0] : odds.value_at(coder->target()));
    if (coder) {
      rank = coder->code(rank, alphabet.size(),
                         [&](std::uint64_t other) { return odds.count_below(other); });
    }
    out[n][0] = static_cast<double>(alphabet[rank]) / full_scale_;
    const double probability = adapt(odds, rank);
    if (bits.wanted()) bits[n][0] = -std::log2(probability);
  }

  void state(Archive& archive) override {
    archive.parts("shape", shapes_);
    archive("repeat_odds", repeat_odds_);
    archive("last", last_);
    archive.counter("repeats", repeats_, most_repeats + 1);
  }

  [[nodiscard]] std::optional<Claim> claim() const override {
    if (!in.wired()) return std::nullopt;
    return Claim{.target = &in, .scored = &prediction};
  }

 private:
  static constexpr std::size_t most_repeats = 64;

  /// The distribution of one sample.
  struct Odds {
    const io::Alphabet& alphabet;
    ErrorShape& shape;
    double centre;
    double per_scale;
    double last;
    double repeat;  ///< the extra probability of `last`

    /// The error half way between this value and the one before.
    [[nodiscard]] double edge(std::uint64_t rank) const {
      return ((static_cast<double>(alphabet[rank - 1] + alphabet[rank]) / 2) - centre) * per_scale;
    }

    /// Every value has two counts of its own, so that rounding cannot leave it with none.
    [[nodiscard]] std::uint64_t count_below(std::uint64_t rank) const {
      const double probability = ((1 - repeat) * shape.below(edge(rank))) +
                                 (static_cast<double>(alphabet[rank - 1]) >= last ? repeat : 0);
      const auto shared = static_cast<std::int64_t>(io::RangeCoder::total - (2 * alphabet.size()));
      return static_cast<std::int64_t>(probability * static_cast<double>(shared)) + (2 * rank);
    }

    /// Nearly the inverse of that.
    [[nodiscard]] double value_at(std::uint64_t count) const {
      double probability = static_cast<double>(count) / io::RangeCoder::total;
      const double before_last = (1 - repeat) * shape.below((last - centre) * per_scale);
      probability -= std::clamp(probability - before_last, 0.0, repeat);
      return centre + (shape.quantile(probability / (1 - repeat)) / per_scale);
    }
  };

  double& repeat_odds() { return repeat_odds_[std::bit_width(repeats_)]; }

  /// The arguments are in integers. It makes do with a prediction or a scale that is missing or
  /// absurd.
  Odds odds_of(const io::Alphabet& alphabet, double centre, double deviation) {
    centre = is_missing(centre) ? last_ : std::clamp(centre, -2 * full_scale_, 2 * full_scale_);
    constexpr double certain = 0.02;  // Half a step is then out of reach.
    deviation = deviation >= 0 ? std::clamp(deviation, certain, full_scale_) : full_scale_;
    // Rounding is a large part of a small error, and gives it another shape.
    const double steps = deviation / static_cast<double>(alphabet.step());
    const std::size_t kind = (steps > 0.35 ? 1 : 0) + (steps > 0.7 ? 1 : 0) + (steps > 2 ? 1 : 0);
    return {alphabet, shapes_[kind], centre, 1 / deviation, last_, repeat_odds()};
  }

  /// Returns the probability that the value had.
  double adapt(const Odds& odds, std::uint64_t rank) {
    const double low = rank == 0 ? -HUGE_VAL : odds.edge(rank);
    const double high = rank + 1 == odds.alphabet.size() ? HUGE_VAL : odds.edge(rank + 1);
    const auto value = static_cast<double>(odds.alphabet[rank]);
    const double as_repeat = value == last_ ? odds.repeat : 0;
    const double probability =
        ((1 - odds.repeat) * (odds.shape.below(high) - odds.shape.below(low))) + as_repeat +
        (2.0 / io::RangeCoder::total);
    const double share = as_repeat / probability;
    odds.shape.learn(low, high, 1 - share);
    // Runs give few chances to learn, so each counts for more. Neither rate is critical.
    const double rate = repeats_ == 0 ? 0.002 : 0.02;
    repeat_odds() = std::clamp(odds.repeat + (rate * (share - odds.repeat)), 1e-5, 1 - 1e-5);
    repeats_ = value == last_ ? std::min(repeats_ + 1, most_repeats) : 0;
    last_ = value;
    return probability;
  }

  Input in{this, "in", "The signal; one channel. A decoder has none.", {.optional = true}};
  Input prediction{this, "prediction", "What was predicted for the same frame."};
  Input scale{this, "scale", "The standard deviation that its error is expected to have."};
  Output out{this, "out", "The signal as it is decoded: rounded to `depth` bits, and clipped.", 1};
  Output bits{this, "bits", "How many this frame takes.", 1, {.on_demand = true}};
  Count depth{this,
              "depth",
              "The bits of a sample, whose full scale is 1.",
              {.preset = "16", .min = 2, .max = 32}};

  io::SampleCoding* coding_ = nullptr;
  io::Alphabet every_value_{2};
  double full_scale_ = 1;
  std::array<ErrorShape, 4> shapes_;
  std::array<double, std::bit_width(most_repeats) + 1> repeat_odds_{};
  double last_ = 0;
  std::size_t repeats_ = 0;
};

const Registration<RangeCoder> registration{
    "range_coder", "Coding",
    "Codes integer samples without loss, given a prediction and its scale. `foreflow compress` "
    "keeps the code; in any other graph it only counts the bits."};

}  // namespace
}  // namespace foreflow
