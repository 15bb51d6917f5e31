#include "framework/learn/trust.hpp"
#include "framework/node/asset.hpp"
#include "framework/node/catalog.hpp"
#include "framework/threads/relay.hpp"
#include "nodes/prnn/trained/chain.hpp"
#include "nodes/prnn/trained/student.hpp"

namespace foreflow {
namespace {

static_assert(dsp::most_modules <= most_legs);

using dsp::Features;
using dsp::TrainedNetwork;

class TrainedPrnn final : public Phased<TrainedPrnn>, public Trainable {
 public:
  void configure() override {
    constexpr std::size_t largest_file = std::size_t{64} << 20;
    const auto bytes = weights.load(largest_file);
    if (!bytes) return;
    network_ = TrainedNetwork::decode(*bytes, weights, weights.where());
    for (const auto& [size, stored] :
         {std::pair(&modules, network_->shape.modules), std::pair(&units, network_->shape.units)}) {
      if (size->default_to(stored) == stored) continue;
      refuse(size->where(),
             "'{}' has {} {}, not {}; leave that out, or set 'weights: none' and train", *weights,
             stored, size->name(), **size);
    }
  }

  void check() const override {
    require_one_channel(target);
    if (units % 16 != 0) refuse(units.where(), "'units' must be a multiple of 16");
    if (in.width() > dsp::most_predictions) {
      refuse(in.where, "'in' lists {} predictions, and the limit is {}", in.width(),
             dsp::most_predictions);
    }
    if (!network_ || network_->shape.predictions == in.width()) return;
    refuse(weights.where(),
           "'{}' was trained on {} predictions, but 'in' lists {}; set 'weights: none', and train "
           "this graph",
           *weights, network_->shape.predictions, in.width());
  }

  [[nodiscard]] Demand demand() const override {
    const auto size = static_cast<double>(network_ ? shape().size() : 0);
    const double network_ns = (0.009 * size) + (network_ ? 20 * static_cast<double>(modules) : 0);
    return {.nanoseconds = 40 + network_ns,
            .numbers = size + static_cast<double>(piece_frames * modules *
                                                  ((4 * modules * units) + (8 * in.width()) + 100)),
            .threads = network_ ? *modules : 1,
            .divisible_nanoseconds = network_ns * piece_frames};
  }

  void prepare() override {
    features_ = Features::make(in.width(), context.rate);
    state_.assign(shape().state_size(), 0);
    trust_ = dsp::Trust(trust_memory);
    pieces_.resize(std::max<std::size_t>(pieces_.size(), 1), blank_piece());
  }

  void use_threads(std::size_t count, bool insist) override {
    crew_.reset();
    pieces_.resize(count, blank_piece());
    if (count > 1) crew_ = std::make_unique<Crew>(count, insist);
  }

  void predict(std::size_t n) {
    Piece& piece = pieces_.front();
    features_->describe(in[n].data(), nullptr, piece.features.data(), piece.bases.data(),
                        std::span(piece.targets).first(1));
    for (std::size_t m = 0; m < modules; ++m) advance(piece, m, 1);
    put_out(piece, 0, n);
  }

  void learn(std::size_t n) {
    Piece& piece = pieces_.front();
    piece.targets[0].error = features_->observe(target[n][0]);
    take_in(piece, 0, n);
  }

  void run(std::size_t frames) override {
    const std::size_t count = (frames + piece_frames - 1) / piece_frames;
    relay(crew_.get(), modules, count, frames,
          [&](std::size_t module, std::size_t piece) { run_module(module, piece, frames); });
  }

  void state(Archive& archive) override {
    features_->state(archive);
    trust_.state(archive);
    std::vector<double> state(state_.begin(), state_.end());
    archive("state", state);
    std::ranges::transform(state, state_.begin(),
                           [](double h) { return std::abs(h) < 2 ? static_cast<float>(h) : 0.0F; });
  }

  [[nodiscard]] std::optional<Claim> claim() const override {
    return Claim{.target = &target, .prediction = &out};
  }

  [[nodiscard]] std::size_t weight_count() const override { return shape().size(); }
  [[nodiscard]] bool is_trained() const override { return network_.has_value(); }

  [[nodiscard]] std::unique_ptr<Student> student(std::uint64_t seed) const override {
    return dsp::make_student(network_ ? *network_ : TrainedNetwork::random(shape(), seed));
  }

  void record_into(Lesson& lesson) override {
    lesson_ = &lesson;
    lesson.width = Features::pitch(in.width());
  }

 private:
  /// Few enough to stay in the cache, and enough to pay for fetching a module's weights.
  static constexpr std::size_t piece_frames = 64;
  static constexpr double trust_memory = 4000;  // frames: a word or two

  struct Piece {
    AlignedVector<float> features;
    std::optional<dsp::Chain> chain;
    std::array<Lesson::Target, piece_frames> targets{};
    std::array<double, piece_frames> bases{};
  };

  [[nodiscard]] TrainedNetwork::Shape shape() const { return {in.width(), modules, units}; }
  [[nodiscard]] bool corrects() const { return network_ && !lesson_; }

  [[nodiscard]] Piece blank_piece() const {
    Piece piece{AlignedVector<float>(piece_frames * Features::pitch(in.width())), std::nullopt};
    if (network_) piece.chain.emplace(*network_, piece_frames);
    return piece;
  }

  /// The first module also describes the frames, and the last puts them out.
  void run_module(std::size_t module, std::size_t index, std::size_t block_frames) {
    Piece& piece = pieces_[index % pieces_.size()];
    const std::size_t first = index * piece_frames;
    const std::size_t frames = std::min(piece_frames, block_frames - first);
    if (module == 0) {
      features_->describe(in[first].data(), target[first].data(), piece.features.data(),
                          piece.bases.data(), std::span(piece.targets).first(frames));
    }
    advance(piece, module, frames);
    for (std::size_t i = 0; module + 1 == modules && i < frames; ++i) {
      put_out(piece, i, first + i);
      take_in(piece, i, first + i);
    }
  }

  void advance(Piece& piece, std::size_t module, std::size_t frames) {
    if (!corrects() || !piece.chain) return;
    piece.chain->features = piece.features.data();
    piece.chain->frames = frames;
    piece.chain->advance(module, state_);
    if (module + 1 == modules) piece.chain->read_out();
  }

  [[nodiscard]] Guess guess(const Piece& piece, std::size_t i) const {
    return corrects() && piece.chain ? piece.chain->guesses[i] : Guess{0, 1};
  }

  void put_out(const Piece& piece, std::size_t i, std::size_t n) const {
    const double unit = piece.targets[i].unit;
    out[n][0] = piece.bases[i] + (trust_.share() * (unit * guess(piece, i).correction));
    if (scale.wanted()) scale[n][0] = unit * guess(piece, i).deviation;
  }

  void take_in(const Piece& piece, std::size_t i, std::size_t n) {
    const Lesson::Target seen = piece.targets[i];
    if (error.wanted()) error[n][0] = target[n][0] - out[n][0];
    if (!freeze && !is_missing(seen.error))
      trust_.learn(seen.error, seen.unit * guess(piece, i).correction);
    if (!lesson_) return;
    const auto row = std::span(piece.features).subspan(i * lesson_->width, lesson_->width);
    lesson_->features.append_range(row);
    lesson_->targets.push_back(seen);
  }

  Input in{this, "in",
           "A list of predictions of the target: the best first, and a plain linear one last."};
  Input target{this, "target", "What they predict; one channel.", {.phase = Phase::second}};
  Output out{this, "out", "The first prediction, corrected.", 1};
  Output error{
      this, "error", "The target minus that.", 1, {.phase = Phase::second, .on_demand = true}};
  Output scale{this,
               "scale",
               "The standard deviation that this frame's error is expected to have.",
               1,
               {.on_demand = true}};
  Asset weights{this, "weights",
                "A file from `foreflow train`, or the name of shipped ones. With `none`, nothing "
                "is corrected."};
  Count modules{this,
                "modules",
                "How many in the chain. Weights bring their own number.",
                {.preset = "2", .min = 1, .max = dsp::most_modules}};
  Count units{this,
              "units",
              "In each module, a multiple of 16. Weights bring their own number.",
              {.preset = "48", .min = 16, .max = dsp::most_units}};
  Flag freeze{this,
              "freeze",
              "Stop adapting the trust in the network.",
              {.preset = "false", .live = true, .meaning = meanings::freeze}};

  std::optional<TrainedNetwork> network_;
  std::unique_ptr<Features> features_;
  AlignedVector<float> state_;
  dsp::Trust trust_{trust_memory};
  std::vector<Piece> pieces_;
  Lesson* lesson_ = nullptr;
  std::unique_ptr<Crew> crew_;
};

const Registration<TrainedPrnn> registration{"trained_prnn", "Combiners",
                                             "A chain of gated recurrent modules, trained "
                                             "beforehand, that improves on a list of predictions "
                                             "and says how far off it expects to be."};

}  // namespace
}  // namespace foreflow
