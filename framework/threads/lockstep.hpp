#pragma once

#include <array>
#include <cstring>

#include "framework/threads/crew.hpp"

namespace foreflow {

/// Runs a chain of links, on the caller's thread or shared among a crew, with the same results. In
/// each frame, link i needs the frame's inputs and the result of link i + 1. A `Chain` has:
///
///     Number, Inputs               the latter an array of pointers to the former
///     size(), input_sizes(), result_size()
///     begin(i, inputs)             all that does not need the next link's result
///     complete(i, inputs, next)    makes `result(i)`; `next` is null for the last link
///     finish(i)                    the rest of the frame, which needs no inputs
///     forward(inputs)              all three, for every link
///
/// Inputs and results cross between cores as bulk copies into mailboxes, so that no thread reads
/// what another is working on.
template <class Chain>
class Lockstep {
  using Number = Chain::Number;
  using Inputs = Chain::Inputs;

 public:
  explicit Lockstep(Chain chain)
      : chain_(std::move(chain)), own_(chain_.size()), results_(own_ * chain_.result_size()) {
    for (std::size_t k = 0; k < places_.size(); ++k) {
      places_[k] = inputs_.size();
      inputs_.resize(places_[k] + round_up(chain_.input_sizes()[k], per_line));
    }
  }

  [[gnu::always_inline]] Chain* operator->() { return &chain_; }
  [[gnu::always_inline]] const Chain* operator->() const { return &chain_; }

  /// Shares the next `frames` frames with the crew, if that pays. It has at most a member a link.
  [[gnu::noinline]] void begin_shift(Crew& crew, std::size_t frames) {
    if (!crew.begin_shift([this](std::size_t member) { serve(member); })) return;
    crew_ = &crew;
    own_ = first_link(1);
    frames_left_ = frames;
  }

  /// May come early, after a frame's `forward`.
  void end_shift(Crew& crew, std::size_t frames) {
    crew.end_shift(frames);
    crew_ = nullptr;
    own_ = chain_.size();
    posted_ = false;
  }

  [[gnu::always_inline]] void forward(const Inputs& inputs) {
    if (crew_) [[unlikely]] {
      lead(inputs);
    } else {
      chain_.forward(inputs);
    }
  }

  [[nodiscard, gnu::always_inline]] const Number* result(std::size_t i) const {
    return i < own_ ? chain_.result(i) : &results_[i * chain_.result_size()];
  }

  /// Ends the frame. The crew starts on the next one's inputs meanwhile.
  [[gnu::always_inline]] void finish(const Inputs& next) {
    if (crew_) [[unlikely]] {
      finish_leading(next);
    }
  }

 private:
  static constexpr std::size_t per_line = cache_line / sizeof(Number);

  [[nodiscard]] std::size_t first_link(std::size_t member) const {
    return member * chain_.size() / crew_->size();
  }

  [[gnu::noinline]] void post(Inputs inputs) {
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      send(&inputs_[places_[k]], inputs[k], chain_.input_sizes()[k]);
    }
    posted_ = true;
    crew_->begin_round();
  }

  [[gnu::noinline]] void lead(Inputs inputs) {
    if (!posted_) post(inputs);
    advance(0, 0, own_, inputs);
  }

  [[gnu::noinline]] void finish_leading(Inputs next) {
    if (--frames_left_ > 0) post(next);
    for (std::size_t i = own_; i-- > 0;) chain_.finish(i);
  }

  void serve(std::size_t member) {
    const std::size_t first = first_link(member);
    const std::size_t end = first_link(member + 1);
    Inputs inputs{};
    for (std::size_t k = 0; k < inputs.size(); ++k) inputs[k] = &inputs_[places_[k]];
    advance(member, first, end, inputs);
    const std::size_t size = chain_.result_size();
    for (std::size_t i = first; i < end; ++i) send(&results_[i * size], chain_.result(i), size);
    crew_->hand_down(member);
    for (std::size_t i = end; i-- > first;) {
      // By now the next frame's inputs are posted, as a rule, and fetching them takes a while.
      if (i == first && end - first > 1) prefetch(inputs_.data(), inputs_.size());
      chain_.finish(i);
    }
  }

  /// Takes a member's links to their results. All begin while the next member is still at work.
  void advance(std::size_t member, std::size_t first, std::size_t end, const Inputs& inputs) {
    for (std::size_t i = end; i-- > first;) chain_.begin(i, inputs);
    crew_->receive(member);
    const Number* next = nullptr;
    if (end < chain_.size()) {
      next = &results_[end * chain_.result_size()];
      prefetch(next, (member == 0 ? chain_.size() - end : 1) * chain_.result_size());
    }
    for (std::size_t i = end; i-- > first; next = chain_.result(i))
      chain_.complete(i, inputs, next);
  }

  /// Copies to memory that another core has read. Ordinary stores would fetch each line back first,
  /// which between distant cores takes three times as long.
  static void send(void* to, const void* from, std::size_t count) {
    std::size_t bytes = count * sizeof(Number);  // NOLINT(misc-const-correctness)
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
    asm volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(bytes) : : "memory");
#else
    std::memcpy(to, from, bytes);
#endif
  }

  static void prefetch(const Number* start, std::size_t count) {
    for (std::size_t i = 0; i < count; i += per_line) __builtin_prefetch(start + i);
  }

  alignas(2 * cache_line) Chain chain_;
  Crew* crew_ = nullptr;  ///< during a shift that is shared
  std::size_t own_;       ///< how many links the caller works on
  SecludedVector<Number> results_;
  SecludedVector<Number> inputs_;
  std::array<std::size_t, std::tuple_size_v<Inputs>> places_{};  ///< of each input in its mailbox

  // Only the caller touches these. Cores fetch lines in pairs.
  alignas(2 * cache_line) std::size_t frames_left_ = 0;
  bool posted_ = false;  ///< since the shift began
};

}  // namespace foreflow
