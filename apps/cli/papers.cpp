#include <algorithm>
#include <future>

#include "apps/cli/command.hpp"
#include "apps/cli/printing.hpp"
#include "apps/jobs/sweep.hpp"
#include "framework/io/frame_reader.hpp"
#include "framework/runtime/processor.hpp"

namespace foreflow::cli {
namespace {

/// Runs the graphs of graphs/papers on one clip, which is scaled by its peak, as in the papers.
class Experiments {
 public:
  explicit Experiments(std::string clip) : clip_(std::move(clip)) {
    jobs::require_stored(clip_);
    const auto reader = io::one_channel(io::open_audio(clip_, {}), 0);
    std::vector<double> block(4096);
    for (auto count = reader->read(block); count != 0; count = reader->read(block)) {
      for (const double sample : std::span(block).first(count.value_or(0))) {
        peak_ = std::max(peak_, std::abs(sample));
      }
    }
    if (peak_ == 0) refuse({clip_}, "this clip is silent");
  }

  [[nodiscard]] jobs::Predictor system(const std::string& name) const {
    jobs::Predictor predictor("papers/" + name);
    predictor.set("peak", peak_);
    return predictor;
  }

  [[nodiscard]] std::vector<jobs::Trial> run(const std::string& name,
                                             const std::vector<jobs::Axis>& grid = {}) const {
    std::vector<jobs::Trial> trials = jobs::sweep_trials({clip_}, grid, "0");
    jobs::Bench{.predictor = system(name), .input = {.channel = "1"}, .error_power = "variance"}
        .run(trials);
    if (grid.empty() && !trials.front().error.empty()) fail("{}", trials.front().error);
    return trials;
  }

  /// For each module, the largest derivative of the output by that module's; and the largest weight
  /// on a neighbour's output.
  [[nodiscard]] std::pair<std::vector<double>, double> influences() const {
    LoadOptions options;
    const Description graph = system("prnn").hosted(options);
    Processor processor(graph, options);
    Node& network = *processor.graph().vertex("predictor/network").node;
    const auto reader = io::one_channel(io::open_audio(clip_, {}), 0);
    constexpr std::size_t coupling_weight = 5;  // after four taps and the bias
    std::vector<double> largest(5);
    double weight = 0;
    for (double sample = 0; reader->read({&sample, 1}) != 0;) {
      processor.process({&sample, 1}, {});
      Report report{Report::Detail::traces};
      network.report(report);
      for (std::size_t i = 0; i < largest.size(); ++i) {
        largest[i] = std::max(largest[i], std::abs(report.traces["influence"][i]));
      }
      weight = std::max(weight, std::abs(report.traces["weights"][coupling_weight]));
    }
    return {largest, weight};
  }

  [[nodiscard]] double peak() const { return peak_; }

 private:
  std::string clip_;
  double peak_ = 0;
};

double figure(const jobs::Trial& trial, const std::string& name = "gain_db") {
  return trial.error.empty() ? trial.result.score.figures.at(name) : missing;
}

std::string curve(const std::vector<jobs::Trial>& trials) {
  Table rows{{trials.front().settings.front().first}, {"gain dB"}};
  for (const jobs::Trial& trial : trials) {
    rows[0].push_back(trial.settings.front().second);
    rows[1].push_back(fixed(figure(trial)));
  }
  return aligned(rows);
}

std::string prnn_tables(const Experiments& lab) {
  const auto by_modules = lab.run("prnn", {jobs::parse_axis("modules=1:10:1")});
  double best = missing;
  for (const jobs::Trial& trial : by_modules) best = std::fmax(best, figure(trial));
  const auto gain = [&](const char* name) { return fixed(figure(lab.run(name).front())); };
  return "PRNN paper, Table I: prediction gain in dB\n" +
         aligned({{"system", "this clip", "paper, s1"},
                  {"LMS", gain("lms"), "9.24"},
                  {"RLS", gain("rls"), "12.70"},
                  {"SG + LMS (Haykin and Li)", gain("haykin_li"), "10.25"},
                  {"ERLS + RLS", gain("erls_rls"), "14.77"},
                  {"PRNN with emphasis, M = 5", gain("prnn"), "10.04"},
                  {"PRNN with emphasis, best M", fixed(best), "12.72"},
                  {"One fully connected RNN", gain("rnn"), "-"},
                  {"Our best PRNN chain", gain("prnn_best"), "-"}}) +
         "\nGain against emphasis\n" +
         curve(lab.run("prnn", {jobs::parse_axis("emphasis=0.5:1.7:0.1")})) +
         "\nGain against the number of modules\n" + curve(by_modules);
}

std::string influence_table(const Experiments& lab) {
  const auto [largest, weight] = lab.influences();
  Table rows{{"module i", "largest measured", "0.25^(i-1)", "(0.25 w)^(i-1)"}};
  for (std::size_t i = 1; i < largest.size(); ++i) {
    rows.push_back({std::to_string(i + 1), fixed(largest[i], 5), fixed(std::pow(0.25, i), 5),
                    fixed(std::pow(0.25 * weight, i), 5)});
  }
  return fmt::format(
      "\nA module's influence on the output. The paper's bound assumes |w| <= 1; here |w| reached "
      "{:.2f}\n{}",
      weight, aligned(rows));
}

std::string cern_table(const Experiments& lab) {
  Table rows{{"system", "MSE", "gain dB", "MSE / FIR's", "paper's MSE / FIR's"}};
  double baseline = 0;
  for (const auto& [label, name, published] :
       {std::tuple("20-tap FIR", "fir", 0.030), std::tuple("(2,20;1) FENN", "fenn", 0.0264),
        std::tuple("(2,20;1,1) RFENN", "rfenn", 0.0252),
        std::tuple("RFENN-FIR", "rfenn_fir", 0.0170)}) {
    const jobs::Trial trial = lab.run(name).front();
    const double mse = figure(trial, "mse") / (lab.peak() * lab.peak());
    if (rows.size() == 1) baseline = mse;
    rows.push_back({label, fixed(mse, 5), fixed(figure(trial)), fixed(mse / baseline),
                    fixed(published / 0.030)});
  }
  return "\nCERN paper, Table 1, with the clip's peak at 1\n" + aligned(rows);
}

void papers(const Arguments& arguments) {
  const Experiments lab(arguments.inputs.front());
  std::vector<std::future<std::string>> tables;
  for (const auto table : {prnn_tables, influence_table, cern_table}) {
    tables.push_back(std::async(std::launch::async, table, std::cref(lab)));
  }
  for (auto& table : tables) print(table.get());
}

const Command papers_command{"papers",
                             Section::reference,
                             papers,
                             "Rerun the experiments of the PRNN and CERN papers on a clip",
                             "foreflow papers speech.wav",
                             [](Options& o, Arguments& a) {
                               o.add("input", a.inputs, "CLIP", "A sound file", Times::once);
                             }};

}  // namespace
}  // namespace foreflow::cli
