#pragma once

#include <span>
#include <vector>

#include "framework/base/archive.hpp"

namespace foreflow {

/// The horizons at which a node learns. For each it holds what the node has recorded about a
/// forecast until the truth arrives.
class Horizons {
 public:
  /// The horizons from `first` to `last` go by what is learned at `learned`.
  struct Band {
    std::size_t first;
    std::size_t last;
    std::size_t learned;
  };

  /// Each horizon is learned up to `each`, and from there on one in every h / `each`.
  static std::vector<Band> bands(std::size_t ahead, std::size_t each);
  /// How many records those hold.
  static double records(std::size_t ahead, std::size_t each);

  Horizons() = default;
  Horizons(std::size_t ahead, std::size_t each, std::size_t record_size);

  [[nodiscard]] std::size_t size() const { return bands_.size(); }
  const Band& operator[](std::size_t k) const { return bands_[k]; }

  /// The record that falls due at this frame, to be read and then replaced by a new one. One whose
  /// first number is missing is void.
  std::span<double> record(std::size_t k) {
    return {&records_[(starts_[k] + places_[k]) * record_size_], record_size_};
  }
  /// To the next frame.
  void advance();
  /// Voids every record, and shortens those to come.
  void restart(std::size_t record_size);
  /// The size of the records is not stored.
  void state(Archive& archive);

 private:
  std::vector<Band> bands_;
  std::vector<std::size_t> starts_;
  std::vector<std::size_t> places_;
  std::size_t record_size_ = 0;
  std::size_t room_ = 0;  ///< for one record
  std::vector<double> records_;
};

}  // namespace foreflow
