#pragma once

#include "framework/learn/gang.hpp"
#include "framework/learn/gap_guard.hpp"
#include "framework/node/node.hpp"

namespace foreflow {

inline constexpr Rules step_rules{.min = 0, .max = 1e30, .live = true, .meaning = meanings::step};
inline constexpr Rules forgetting_rules{
    .min = 0.01, .max = 1, .live = true, .meaning = meanings::forgetting};
inline constexpr Rules variance_rules{.min = 1e-60, .max = 1e60};
inline constexpr Rules leakage_rules{.preset = "0", .min = 0, .max = 1, .live = true};
inline constexpr std::string_view leakage_help = "The weights shrink by this fraction each frame.";

inline constexpr std::string_view base_help =
    "Another prediction of `in`. This node then predicts what that leaves, and adds it.";

/// With no scaling the signal's units are unknown, so a variance is capped only when it has grown
/// by this factor, which a well-conditioned run never does.
inline constexpr double unscaled_variance_growth = 1e8;

/// What a trainer costs for `weights` weights and `terms` errors in each frame. The times here and
/// in the nodes are rough fits to docs/speed.md.
Demand training_demand(dsp::Rule rule, double weights, double terms);

/// The training of `nsg`. `usual` is the default of `regularization`.
dsp::Training nsg_training(double step, Number& regularization, double usual, double leakage,
                           bool scaled);

/// A node around a `dsp::Model`. It has the ports and controls that all predictors share.
class Adaptive : public Phased<Adaptive> {
 public:
  ~Adaptive() override;

  void check() const override;
  [[nodiscard]] Demand demand() const final;
  void prepare() final;
  void use_threads(std::size_t count, bool insist) final;
  [[nodiscard]] bool suits_gang() const override;
  void form_gang(std::span<Node* const> twins) final;
  void disband() final;
  void predict(std::size_t n) { advance(n, n + 1, true, false, nullptr); }
  void learn(std::size_t n) { advance(n, n + 1, false, true, nullptr); }
  void run(std::size_t frames) final;
  void retune() final;
  void state(Archive& archive) final;
  void report(Report& report) override;

  [[nodiscard]] std::optional<Claim> claim() const override {
    return Claim{.target = &truth(), .prediction = &out};
  }
  [[nodiscard]] bool channelwise() const final { return &truth() == &in; }

 protected:
  /// The inputs that a node declares besides `in`. They mean what they do in `dsp::Streams`.
  struct Ports {
    const Input* target = nullptr;
    const Input* base = nullptr;
    const Input* upstream = nullptr;
  };

  Adaptive(std::string_view input_help, Phase input_phase, Ports ports);

  /// Of one output channel, computed alone.
  [[nodiscard]] virtual Demand channel_demand() const = 0;
  /// Whether channels are better computed side by side in SIMD lanes. Those of a large model are
  /// not: each fills the vectors by itself, and together they would not stay in the cache.
  [[nodiscard]] virtual bool suits_lanes() const { return false; }
  /// Whether its other inputs still tell it about a target that is missing.
  [[nodiscard]] virtual bool sees_through_gaps() const { return false; }
  /// Of all channels together.
  [[nodiscard]] virtual std::size_t weight_count() const = 0;
  /// For a model that has a trainer.
  virtual dsp::Training training() { return {}; }
  virtual dsp::Model make_model(dsp::Channels channels) = 0;

  /// The port that is predicted.
  [[nodiscard]] const Input& truth() const {
    return ports_.target && ports_.target->wired() ? *ports_.target : in;
  }

  Input in;
  Output out{this, "out", "The prediction.", [this] { return truth().width(); }};

 private:
  [[nodiscard]] bool is_in_gang() const { return gang_ && gang_->is_active(); }
  [[nodiscard]] dsp::Streams streams() const;
  void advance(std::size_t begin, std::size_t end, bool predicting, bool learning, Crew* crew);
  void guard(std::size_t begin, std::size_t end, bool predicting, bool learning);
  [[noreturn]] void fail_at(std::size_t frame);

  Output error{this,
               "error",
               "The target minus the prediction.",
               [this] { return truth().width(); },
               {.phase = Phase::second, .on_demand = true}};
  Output weights{this,
                 "weights",
                 "Those used for this frame, channel after channel.",
                 [this] { return weight_count(); },
                 {.on_demand = true}};
  Flag freeze{this,
              "freeze",
              "Stop learning.",
              {.preset = "false", .live = true, .meaning = meanings::freeze}};
  Ports ports_;
  dsp::Model model_;
  dsp::GapGuard guard_;
  std::unique_ptr<Crew> crew_;
  std::shared_ptr<dsp::Gang> gang_;
  std::size_t member_ = 0;        ///< its place in the gang
  std::vector<Adaptive*> twins_;  ///< if that is the first
};

}  // namespace foreflow
