#include "apps/jobs/compression.hpp"
#include "apps/python/bindings.hpp"

namespace foreflow::python {
namespace {

using Integers = py::array_t<std::int32_t, py::array::c_style | py::array::forcecast>;
/// A predictor's name and YAML, as in `Recipe`.
using Recipe = std::optional<std::pair<std::string, std::string>>;
/// Samples, compressed bytes and warnings.
using Sizes = std::tuple<std::uint64_t, std::uint64_t, std::vector<std::string>>;

lossless::Options options_for(std::size_t threads, const Recipe& recipe = {}) {
  lossless::Options options =
      recipe ? jobs::compression_with(recipe->first, recipe->second) : lossless::Options();
  options.threads = threads;
  options.progress = [](const lossless::Outcome& /*so_far*/, std::optional<double> /*fraction*/) {
    const py::gil_scoped_acquire acquire;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  };
  return options;
}

template <class Work>
auto without_gil(const Work& work) {
  const py::gil_scoped_release release;
  return work();
}

Sizes as_tuple(const lossless::Outcome& outcome) {
  return {outcome.samples, outcome.compressed_bytes, outcome.warnings};
}

}  // namespace

void bind_lossless(py::module_& module) {
  module.def("compress_file", [](const std::string& input, const std::string& output,
                                 const Recipe& recipe, std::size_t threads) {
    return as_tuple(without_gil(
        [&] { return lossless::compress(input, output, options_for(threads, recipe)); }));
  });
  module.def("decompress_file",
             [](const std::string& input, const std::string& output, std::size_t threads) {
               return as_tuple(without_gil(
                   [&] { return lossless::decompress(input, output, options_for(threads)); }));
             });
  module.def("compress_samples", [](const Integers& samples, std::size_t channels, std::size_t rate,
                                    std::size_t bits, const Recipe& recipe, std::size_t threads) {
    const lossless::Sound sound{
        {samples.data(), samples.data() + samples.size()}, channels, rate, bits};
    return py::bytes(
        without_gil([&] { return lossless::compress(sound, options_for(threads, recipe)); }));
  });
  module.def("decompress_samples",
             [](const std::string& compressed, std::size_t most_samples, std::size_t threads) {
               lossless::Options options = options_for(threads);
               options.most_samples = most_samples;
               const lossless::Sound sound =
                   without_gil([&] { return lossless::decompress(compressed, options); });
               return std::tuple(new_array({sound.samples.size()}, sound.samples.data()),
                                 sound.channels, sound.rate, sound.bits);
             });
}

}  // namespace foreflow::python
