#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class Discard final : public Meter {
 public:
  void run(std::size_t /*frames*/) override {}
  [[nodiscard]] Demand demand() const override { return {0.01}; }

 private:
  Input in{this, "in", "Any stream."};
};

const Registration<Discard> registration{"discard", "Sinks",
                                         "Consumes a stream. What feeds it still runs."};

}  // namespace
}  // namespace foreflow
