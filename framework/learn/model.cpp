#include "framework/learn/model.hpp"

#include <algorithm>

namespace foreflow::dsp {
namespace {

/// Records one state, and then plays it back.
class Tape final : public Archive {
 public:
  bool playing = false;

 private:
  void transfer(const std::string& /*name*/, std::size_t count, const Accessor& at) override {
    for (std::size_t i = 0; i < count; ++i) {
      if (playing) {
        at(i) = numbers_[played_++];
      } else {
        numbers_.push_back(at(i));
      }
    }
  }

  std::vector<double> numbers_;
  std::size_t played_ = 0;
};

}  // namespace

void deal_channels(const Model& model, std::size_t channels) {
  std::size_t dealt = 0;
  std::size_t weights = 0;
  for (const auto& group : model) {
    group->first = dealt;
    group->count = std::min(group->lanes, channels - dealt);
    group->first_weight = weights;
    dealt += group->count;
    weights += group->count * group->weight_count();
  }
}

void copy_state(Group& from, std::size_t from_lane, Group& to, std::size_t to_lane) {
  Tape tape;
  tape.lane = from_lane;
  from.state(tape);
  tape.lane = to_lane;
  tape.playing = true;
  to.state(tape);
}

void fill_spare_lanes(Group& group) {
  for (std::size_t lane = group.count; lane < group.lanes; ++lane)
    copy_state(group, 0, group, lane);
}

}  // namespace foreflow::dsp
