#include "apps/jobs/train/training.hpp"

#include <algorithm>
#include <numeric>

#include "apps/jobs/train/lessons.hpp"
#include "apps/jobs/train/loss.hpp"
#include "apps/jobs/train/soap.hpp"
#include "framework/base/flush_to_zero.hpp"
#include "framework/runtime/snapshot.hpp"
#include "framework/threads/parallel.hpp"

namespace foreflow::jobs {
namespace {

// These were chosen on the validation speech of the shipped weights.
constexpr std::size_t lessons_in_a_round = 64;
/// A step takes one piece from each of this many lessons. Gradients reach back through a piece.
constexpr std::size_t lessons_in_a_step = 16;
constexpr std::size_t piece_frames = 320;
constexpr double peak_rate = 0.004;

/// A lesson, and how far the network has got in it.
struct Reading {
  Lesson lesson;
  double usual_power = 0;
  std::size_t next = 0;
  std::vector<float> state;

  /// Takes `pass` through the next piece, and returns its targets and guesses.
  auto advance(Student::Pass& pass) {
    if (next >= lesson.targets.size()) next = 0;
    if (next == 0) std::ranges::fill(state, 0);
    const std::size_t frames = std::min(piece_frames, lesson.targets.size() - next);
    const std::size_t first = std::exchange(next, next + frames);
    return std::pair(
        std::span(lesson.targets).subspan(first, frames),
        pass.forward(
            std::span(lesson.features).subspan(first * lesson.width, frames * lesson.width),
            state));
  }
};

}  // namespace

struct Training::Work {
  Work(const Predictor& predictor, const Corpus& corpus, TrainingPlan asked)
      : predictor(predictor), corpus(corpus), plan(asked) {
    // A minute or two on two cores, unless that would only learn the corpus by heart.
    if (plan.frames == 0)
      plan.frames = std::clamp<std::size_t>(200 * corpus.training_frames(), 2'000'000, 100'000'000);
    const Classroom first(predictor, *corpus.validation().front().clip);
    student = first.node().student(plan.seed);
    node_name = first.node_name();
    rate = first.node().is_trained() ? peak_rate / 4 : peak_rate;
    identity = {{"predictor", std::to_string(first.hash())},
                {"corpus", std::to_string(corpus.hash())},
                {"frames", std::to_string(plan.frames)},
                {"seed", std::to_string(plan.seed)},
                {"release", version}};
    for (const Block& block : student->blocks()) optimisers.emplace_back(block);
    for (std::size_t t = 0; t < plan.threads; ++t) passes.push_back(student->pass(piece_frames));
    gradients.assign(lessons_in_a_step, std::vector<float>(student->weights().size()));

    record(corpus.validation(), validation, 0);
    scores.first = scores.latest = scores.best = validate();
    if (is_missing(scores.first))
      refuse({},
             "the predictor makes no errors on what is held out, so there is nothing to train for");
    keep_as_best();
  }

  template <class Task>
  void share_out(std::size_t items, const Task& task) {
    in_parallel(items, plan.threads, [&](std::size_t item, std::size_t thread) {
      const FlushToZero flush_to_zero;
      task(item, *passes[thread]);
    });
  }

  void record(const std::vector<Excerpt>& excerpts, std::vector<Reading>& into,
              std::size_t channel) {
    into.resize(excerpts.size());
    share_out(excerpts.size(), [&](std::size_t i, Student::Pass& /*pass*/) {
      Classroom classroom(predictor, *excerpts[i].clip);
      Reading& reading = into[i];
      classroom.record(excerpts[i], channel + i, reading.lesson);
      if (classroom.node().weight_count() != student->weights().size()) {
        refuse({excerpts[i].clip->name},
               "for this input the predictor has another network than for the rest; train on it "
               "apart");
      }
      reading.usual_power = mean_power(reading.lesson.targets);
      reading.state.assign(student->state_size(), 0);
    });
  }

  double validate() {
    std::vector<double> gains(validation.size());
    share_out(validation.size(), [&](std::size_t i, Student::Pass& pass) {
      std::vector<Guess> all;
      for (validation[i].next = 0; all.size() < validation[i].lesson.targets.size();) {
        const auto guesses = validation[i].advance(pass).second;
        all.append_range(guesses);
      }
      gains[i] = added_gain(validation[i].lesson.targets, all);
    });
    std::erase_if(gains, is_missing);
    return std::accumulate(gains.begin(), gains.end(), 0.0) / static_cast<double>(gains.size());
  }

  void keep_as_best() {
    best_weights.assign_range(student->weights());
    best = student->encode();
  }

  [[nodiscard]] double progress() const {
    return std::min(1.0, static_cast<double>(frames_done) / static_cast<double>(plan.frames));
  }

  void step(std::span<Reading> batch) {
    std::atomic<std::size_t> frames = 0;
    share_out(batch.size(), [&](std::size_t i, Student::Pass& pass) {
      const auto [targets, guesses] = batch[i].advance(pass);
      std::array<Guess, piece_frames> slopes{};
      loss_slopes(targets, guesses, batch[i].usual_power, std::span(slopes).first(targets.size()));
      pass.backward(std::span(slopes).first(targets.size()), gradients[i]);
      limit(gradients[i]);
      frames += targets.size();
    });
    frames_done += frames;
    std::vector<float>& sum = gradients.front();
    for (const std::vector<float>& part : std::span(gradients).subspan(1)) {
      std::ranges::transform(sum, part, sum.begin(), std::plus{});
    }
    // The rate rises over the first steps, and falls to 0 over the last part.
    const double now =
        rate * std::min({1.0, static_cast<double>(++steps) / 50, (1 - progress()) / 0.8});
    share_out(optimisers.size(), [&](std::size_t b, Student::Pass& /*pass*/) {
      optimisers[b].step(sum, static_cast<float>(now), student->weights());
    });
  }

  /// One piece with an onset or a click in it must not outweigh the rest of its step.
  static void limit(std::vector<float>& gradient) {
    constexpr double most = piece_frames;
    const Eigen::Map<Eigen::VectorXf> vector(gradient.data(), std::ssize(gradient));
    const double norm = vector.norm();
    if (norm <= most) return;
    for (float& element : gradient)
      element = std::isfinite(norm) ? element * static_cast<float>(most / norm) : 0;
  }

  void run_round() {
    std::mt19937_64 random((plan.seed << 32) ^ (plan.seed >> 32) ^ rounds++);
    std::vector<Excerpt> excerpts(lessons_in_a_round);
    for (Excerpt& excerpt : excerpts) excerpt = corpus.draw(random);
    record(excerpts, readings, random() % limits::stream_width);
    std::size_t frames = 0;
    for (Reading& reading : readings) {
      frames += reading.lesson.targets.size();
      reading.next = random() % reading.lesson.targets.size();  // so that the starts are spread out
    }
    const std::size_t end = std::min(plan.frames, frames_done + frames);
    for (std::size_t first = 0; frames_done < end; first += lessons_in_a_step) {
      step(std::span(readings).subspan(first % readings.size(), lessons_in_a_step));
    }
    scores.latest = validate();
    if (scores.latest > scores.best) {
      scores.best = scores.latest;
      keep_as_best();
    }
  }

  void state(Archive& archive) {
    constexpr std::size_t any = std::size_t{1} << 53;
    archive.counter("rounds", rounds, any);
    archive.counter("steps", steps, any);
    archive.counter("frames", frames_done, any);
    archive("latest_score", scores.latest);
    archive("best_score", scores.best);
    transfer(archive, "weights", student->weights());
    transfer(archive, "best_weights", best_weights);
    archive.parts("optimiser", optimisers);
  }

  const Predictor& predictor;
  const Corpus& corpus;
  TrainingPlan plan;
  Identity identity;
  std::string node_name;
  double rate;
  std::unique_ptr<Student> student;
  std::vector<std::unique_ptr<Student::Pass>> passes;
  std::vector<Soap> optimisers;
  std::vector<std::vector<float>> gradients;
  std::vector<Reading> readings;
  std::vector<Reading> validation;
  std::size_t rounds = 0;
  std::size_t steps = 0;
  std::size_t frames_done = 0;
  Scores scores;
  std::vector<float> best_weights;
  std::string best;
};

Training::Training(const Predictor& predictor, const Corpus& corpus, TrainingPlan plan)
    : work_(std::make_unique<Work>(predictor, corpus, plan)) {}

Training::~Training() = default;

void Training::run_round() {
  work_->run_round();
}
double Training::progress() const {
  return work_->progress();
}
const Training::Scores& Training::scores() const {
  return work_->scores;
}
const std::string& Training::best() const {
  return work_->best;
}
const std::string& Training::node_name() const {
  return work_->node_name;
}

std::string Training::checkpoint() const {
  Snapshot snapshot;
  snapshot.nodes["training"] = {
      work_->identity, Snapshot::fields_of([this](Archive& archive) { work_->state(archive); })};
  return snapshot.encode();
}

bool Training::resume(std::string_view checkpoint, const std::string& name) {
  const Snapshot snapshot = Snapshot::decode(checkpoint, name);
  const auto found = snapshot.nodes.find("training");
  if (found == snapshot.nodes.end() || found->second.identity != work_->identity) return false;
  Snapshot::play(found->second.fields, [this](Archive& archive) { work_->state(archive); });
  std::ranges::swap_ranges(work_->student->weights(), work_->best_weights);
  work_->best = work_->student->encode();
  std::ranges::swap_ranges(work_->student->weights(), work_->best_weights);
  return true;
}

}  // namespace foreflow::jobs
