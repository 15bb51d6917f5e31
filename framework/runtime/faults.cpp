#include "framework/runtime/faults.hpp"

#include "framework/base/text.hpp"

namespace foreflow {

Fault Fault::current(Node& node, std::size_t first_frame, std::size_t reached) {
  const auto failure = [&](std::size_t frame, const std::string& what) {
    const Failure named(node.context.where, quote(node.context.name) + " failed" + what);
    return Fault{&node, frame, std::make_exception_ptr(named), named.what()};
  };
  try {
    throw;
  } catch (const FrameFault& fault) {
    const std::size_t frame = first_frame + fault.frame;
    Fault named = failure(frame, fmt::format(" at frame {}: {}", frame, fault.what()));
    named.of_samples = true;
    return named;
  } catch (const OutputClosed&) {
    return {&node, first_frame + reached, nullptr, ""};
  } catch (const Refusal& refusal) {
    return {&node, first_frame + reached, std::current_exception(), refusal.what()};
  } catch (const std::exception& error) {
    return failure(first_frame + reached, ": " + message_of(error));
  } catch (...) {
    return failure(first_frame + reached, " with an exception of its own");
  }
}

void Faults::add(Fault fault) {
  fault.excused =
      excused_.contains(fault.node) && (fault.of_samples || !fault.node->faces_outward());
  {
    const std::scoped_lock lock(mutex_);
    faults_.push_back(fault);
    ++revision_;
  }
  if (on_fault_ && !fault.excused) on_fault_(fault);
}

void Faults::forget(const std::function<bool(const Fault&)>& mended) {
  const std::scoped_lock lock(mutex_);
  if (std::erase_if(faults_, mended) > 0) ++revision_;
}

std::vector<Fault> Faults::list() const {
  const std::scoped_lock lock(mutex_);
  return faults_;
}

}  // namespace foreflow
