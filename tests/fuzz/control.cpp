#include "apps/web/control_message.hpp"
#include "tests/fuzz/target.hpp"

void fuzz(const std::string& bytes) {
  static foreflow::Processor processor = stateful_graph();
  foreflow::web::apply_control_message(bytes, processor.graph());
  exercise(processor);
}
