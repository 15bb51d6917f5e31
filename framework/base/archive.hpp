#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace foreflow {

/// Carries a node's state to or from storage. A node names each field once, in `Node::state`, and
/// that one list serves both directions.
class Archive {
 public:
  using Accessor = std::function<double&(std::size_t)>;

  Archive() = default;
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  virtual ~Archive() = default;

  void operator()(std::string_view name, double& number) { (*this)(name, {&number, 1}); }
  void operator()(std::string_view name, std::span<double> numbers) {
    (*this)(name, numbers.size(), [&](std::size_t i) -> double& { return numbers[i]; });
  }
  /// For numbers that do not lie side by side.
  void operator()(std::string_view name, std::size_t count, const Accessor& at) {
    transfer(prefix_ + std::string(name), count, at);
  }

  /// A count that must be below `bound`, even when it comes from a damaged file.
  void counter(std::string_view name, std::size_t& count, std::size_t bound);

  /// Names the fields that `visit` transfers "name/field".
  void group(std::string_view name, const std::function<void()>& visit);
  template <class Part>
  void part(std::string_view name, Part& part) {
    group(name, [&] { part.state(*this); });
  }
  template <class Parts>
  void parts(std::string_view name, Parts& parts) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      part(std::string(name) + std::to_string(i), parts[i]);
    }
  }

  /// Which of the channels that share a SIMD vector is being transferred.
  std::size_t lane = 0;

 protected:
  virtual void transfer(const std::string& name, std::size_t count, const Accessor& at) = 0;

 private:
  std::string prefix_;
};

}  // namespace foreflow
