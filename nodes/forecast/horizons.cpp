#include "nodes/forecast/horizons.hpp"

#include "framework/node/port.hpp"

namespace foreflow {

std::vector<Horizons::Band> Horizons::bands(std::size_t ahead, std::size_t each) {
  constexpr std::size_t farthest_learned = 2048;  // Memory grows with it.
  std::vector<Band> bands;
  for (std::size_t done = 0; done < ahead; done = bands.back().last) {
    const std::size_t learned = std::min(ahead, done + 1 + (done / each));
    bands.push_back({done + 1, learned < farthest_learned ? learned : ahead, learned});
  }
  return bands;
}

double Horizons::records(std::size_t ahead, std::size_t each) {
  double count = 0;
  for (const Band& band : bands(ahead, each)) count += static_cast<double>(band.learned);
  return count;
}

Horizons::Horizons(std::size_t ahead, std::size_t each, std::size_t record_size)
    : bands_(bands(ahead, each)),
      places_(bands_.size()),
      record_size_(record_size),
      room_(record_size) {
  std::size_t count = 0;
  for (const Band& band : bands_) starts_.push_back(std::exchange(count, count + band.learned));
  records_.assign(count * record_size, missing);
}

void Horizons::advance() {
  for (std::size_t k = 0; k < size(); ++k)
    places_[k] = places_[k] + 1 == bands_[k].learned ? 0 : places_[k] + 1;
}

void Horizons::restart(std::size_t record_size) {
  record_size_ = record_size;
  for (std::size_t i = 0; i < records_.size() / room_; ++i) records_[i * record_size] = missing;
}

void Horizons::state(Archive& archive) {
  archive("records", records_);

  for (std::size_t k = 0; k < size(); ++k)
    archive.counter("place" + std::to_string(k), places_[k], bands_[k].learned);
}

}  // namespace foreflow
