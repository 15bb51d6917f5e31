#include "apps/web/control_message.hpp"
#include "framework/runtime/steering.hpp"
#include "tests/fuzz/target.hpp"

void fuzz(const std::string& bytes) {
  static foreflow::Processor processor = stateful_graph();
  foreflow::web::apply_control_message(
      bytes, processor.graph(), [](const auto& parameters, const foreflow::Value& value) {
        foreflow::Steering().set(parameters, processor.graph(), value);
      });
  exercise(processor);
}
