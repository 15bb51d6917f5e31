#include "framework/base/text.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/coding/code_file.hpp"

namespace foreflow {
namespace {

class CodesCheck final : public Sink {
  void prepare() override {
    audit_ = context.environment->shared<coding::Audit>(from);
    if (!audit_->has_source) {
      refuse(from.where(), "'from' must name a 'codes_in' node, and {} is none", quote(*from));
    }
  }

  void start() override {
    if (std::exchange(audit_->has_sink, true)) {
      refuse(from.where(), "{} is checked once only, from its first frame", quote(*from));
    }
  }

  void run(std::size_t frames) override {
    for (std::size_t n = 0; n < frames; ++n) {
      checksum_.add(in[n]);
      if (checksum_.is_due()) audit_->decoded(checksum_.check());
    }
  }

  void finish() override {
    if (checksum_.check().frames == audit_->frames) audit_->decoded(checksum_.check());
  }

  [[nodiscard]] Demand demand() const override { return {20 * static_cast<double>(in.width())}; }

  Input in{this, "in", "The decoded signal."};
  Text from{this, "from", "The `codes_in` node that it was decoded from.", {.required = true}};
  std::shared_ptr<coding::Audit> audit_;
  coding::Checksum checksum_;
};

const Registration<CodesCheck> registration{
    "codes_check", "Coding",
    "Refuses a decoded signal that is not, bit for bit, the one that the encoder had."};

}  // namespace
}  // namespace foreflow
