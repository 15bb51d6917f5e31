#include "framework/runtime/blame.hpp"

#include "framework/base/text.hpp"

namespace foreflow {

void rethrow_from(const Node& node, std::size_t first_frame) {
  const std::string name = quote(node.context.name);
  try {
    throw;
  } catch (const FrameFault& fault) {
    throw Failure(node.context.where, fmt::format("{} failed at frame {}: {}", name,
                                                  first_frame + fault.frame, fault.what()));
  } catch (const Refusal&) {
    throw;
  } catch (const OutputClosed&) {
    throw;
  } catch (const std::exception& error) {
    throw Failure(node.context.where, fmt::format("{} failed: {}", name, error.what()));
  }
}

}  // namespace foreflow
