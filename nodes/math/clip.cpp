#include "framework/node/catalog.hpp"
#include "framework/node/elementwise.hpp"

namespace foreflow {
namespace {

class Clip final : public Elementwise<Clip> {
 public:
  [[nodiscard]] auto function() const {
    return [limit = *limit](double x) { return std::abs(x) > limit ? std::copysign(limit, x) : x; };
  }

 private:
  Number limit{
      this, "limit", "The largest magnitude that passes.", {.preset = "1", .min = 0, .live = true}};
};

const Registration<Clip> registration{"clip", "Arithmetic", "Limits the magnitude of each sample."};

}  // namespace
}  // namespace foreflow
