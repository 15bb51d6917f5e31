#include "framework/node/catalog.hpp"
#include "nodes/metrics/scorer.hpp"

namespace foreflow {
namespace {

class Snr final : public Scorer {
 public:
  Snr() : Scorer("estimate", "A reconstruction of it.", dsp::Score::Power::mean_square, "snr_db") {}
};

const Registration<Snr> registration{
    "snr", "Sinks",
    "Scores a reconstruction, which may depend on its target: `snr_db`, `segmental_snr_db`, `mse`, "
    "`scored` and `missing`."};

}  // namespace
}  // namespace foreflow
