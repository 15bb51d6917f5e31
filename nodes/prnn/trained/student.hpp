#pragma once

#include "nodes/prnn/trained/network.hpp"

namespace foreflow::dsp {

std::unique_ptr<Student> make_student(TrainedNetwork network);

}  // namespace foreflow::dsp
