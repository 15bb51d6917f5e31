#include <filesystem>

#include "apps/cli/command.hpp"
#include "apps/cli/ending.hpp"
#include "apps/cli/files.hpp"
#include "apps/cli/printing.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/jobs/train/training.hpp"
#include "framework/base/read_file.hpp"
#include "framework/graph/files.hpp"
#include "framework/io/destination.hpp"
#include "framework/threads/parallel.hpp"

namespace foreflow::cli {
namespace {

std::string scores_of(const jobs::Training& training) {
  return fmt::format("validation {:+.3f} dB, best {:+.3f} dB", training.scores().latest,
                     training.scores().best);
}

/// A bar on a terminal, and elsewhere a line for each twentieth.
class Progress {
 public:
  explicit Progress(const jobs::Training& training)
      : training_(training), start_(training.progress()), noted_(start_) {}

  void show() {
    const double done = training_.progress();
    status_.show_progress(done, scores_of(training_), start_);
    if (status_.is_visible() || (done < 1 && done < noted_ + 0.05)) return;
    noted_ = done;
    note(fmt::format("{:3.0f}%  {}\n", 100 * done, scores_of(training_)));
  }

 private:
  const jobs::Training& training_;
  double start_;
  double noted_;
  StatusLines status_;
};

void train(const Arguments& arguments) {
  const std::string& path = arguments.output;
  if (jobs::names_audio(path))
    refuse({"-o"}, "'{}' is the name of a sound file; name one for the weights", path);
  const std::string checkpoint = path + ".resume";
  if (!Destination(path).is_file())
    refuse({"-o"}, "the weights are written many times, so name a file");
  for (const std::string& input : arguments.validation) {
    if (std::ranges::contains(arguments.inputs, input))
      refuse({"--validation"},
             "'{}' is among the inputs too, so it would not be held out; name it once", input);
  }
  std::vector<FileUse> files = all_files(arguments);
  files.push_back({checkpoint, Path::Use::write, "-o"});
  for (const std::string& input : arguments.validation)
    files.push_back({input, Path::Use::read, "--validation"});
  check_files(files);

  const jobs::Predictor predictor(arguments.graph);
  const std::size_t threads = threads_or_cores(arguments.run.threads);
  const jobs::Corpus corpus(arguments.inputs, arguments.validation, arguments.input, threads);
  warn(corpus.warnings());
  jobs::Training training(predictor, corpus, {arguments.frames, arguments.seed, threads});
  if (std::filesystem::exists(checkpoint)) {
    if (!training.resume(read_file(checkpoint, limits::state_file_bytes), checkpoint)) {
      refuse({checkpoint},
             "this is from a training with other inputs or settings; repeat that command to finish "
             "it, or remove this file to start afresh");
    }
    note(fmt::format("Carrying on from {:.0f}%\n", 100 * training.progress()));
  }

  Ending& ending = Ending::get();
  for (Progress progress(training); training.progress() < 1; progress.show()) {
    training.run_round();
    ending.write(path, training.best());
    ending.write(checkpoint, training.checkpoint());
    ending.commit_so_far(
        fmt::format("the best weights so far are in '{}', and the same command carries on", path));
  }
  ending.commit();
  std::filesystem::remove(checkpoint);

  const jobs::Training::Scores& scores = training.scores();
  if (scores.best <= scores.first)
    warn({"training has not improved on the weights that it started from"});
  print(aligned({{"dB that the network adds", "before", "after"},
                 {"held out", fixed(scores.first), fixed(scores.best)}}) +
        fmt::format("\nHeld out: {}\nTo use them: --with {}{}{}{}weights={}{}\n", corpus.held_out(),
                    arguments.graph, !arguments.graph.contains('=') ? ':' : ',',
                    training.node_name(), training.node_name().empty() ? "" : ".",
                    names_a_file(path) ? "" : "./", path));
}

const Command train_command{
    "train",
    Section::search,
    train,
    "Fit a graph's trained_prnn to your own signals, on all cores",
    "foreflow train speech voice/*.wav -o voice.weights\n  foreflow predict other.wav "
    "--with speech:weights=voice.weights",
    [](Options& o, Arguments& a) {
      o.search();
      o.add("-o,--output", a.output, "WEIGHTS", "The best so far, from the first round on",
            Times::once);
      o.add("--validation", a.validation, "INPUT",
            "Judge on this, and learn from all the others [a part of those]");
      o.number("--frames", a.frames, "N", 1, 1e15,
               "How many to learn from, repeats included [up to 1e8]");
      o.number("--seed", a.seed, "N", 0, 4e9, "Selects the excerpts and any first weights [1]");
    }};

}  // namespace
}  // namespace foreflow::cli
