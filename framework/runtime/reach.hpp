#pragma once

#include "framework/graph/fed_back.hpp"
#include "framework/runtime/snapshot.hpp"

namespace foreflow {

/// How far a forecast of each channel of the graph's one source may go: a tenth of the recent
/// range beyond it, plus twice the recent trend. It goes by the frames that a node which predicts
/// the channel keeps in its `state`, and sets no bound if there is none.
std::vector<FedBack::Reach> reaches_of(const Graph& graph, const Snapshot& state);

}  // namespace foreflow
