#pragma once

#include <memory>
#include <span>

#include "framework/base/archive.hpp"

namespace foreflow::dsp {

/// Brings each channel of a frame to zero mean and a given deviation, by its own `Level`.
class Normaliser {
 public:
  Normaliser(std::size_t channels, double memory, double deviation);
  Normaliser(const Normaliser&) = delete;
  Normaliser& operator=(const Normaliser&) = delete;
  ~Normaliser();

  /// Valid until the next call.
  std::span<const double> operator()(std::span<const double> frame);
  void state(Archive& archive);

 private:
  struct Channel;
  std::vector<Channel> channels_;
  std::vector<double> scaled_;
  double deviation_;
};

}  // namespace foreflow::dsp
