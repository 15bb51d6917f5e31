#pragma once

#include <algorithm>

#include "nodes/echo/kernels.hpp"

namespace foreflow::dsp::echo {

/// A signal's last blocks as spectra, for convolution by overlap-save. The spectrum at age 1 is
/// that of the last two whole blocks. The one at age 0 has zeros in place of the block that is yet
/// to come.
class SpectralDelayLine {
 public:
  SpectralDelayLine(std::size_t block, std::size_t partitions)
      : spectra_(partitions + 1, Bins(2 * block)) {}

  const Bins& operator[](std::size_t age) const { return spectra_[age]; }

  /// Where to put the spectrum of a new block that is followed by as many zeros, before `advance`.
  Bins& incoming() { return spectra_.back(); }

  void advance() {
    std::ranges::rotate(spectra_, spectra_.end() - 1);
    // To delay by half the length is to negate the odd bins.
    const Reals& newest = spectra_[0].values;
    Reals& whole = spectra_[1].values;
    for (std::size_t k = 0; k < whole.size(); k += 2) {
      whole[k] += newest[k];
      whole[k + 1] -= newest[k + 1];
    }
  }

  void clear() {
    for (Bins& bins : spectra_) std::ranges::fill(bins.values, 0);
  }

  void state(Archive& archive) {
    for (std::size_t age = 0; age < spectra_.size(); ++age) {
      transfer(archive, std::to_string(age), spectra_[age].values);
    }
  }

 private:
  std::vector<Bins> spectra_;
};

}  // namespace foreflow::dsp::echo
