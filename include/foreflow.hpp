#pragma once

// All that a program or a plugin needs. docs/cpp.md shows how to use it.

#include "framework/graph/load.hpp"
#include "framework/lossless/lossless.hpp"
#include "framework/node/catalog.hpp"
#include "framework/node/elementwise.hpp"
#include "framework/runtime/processor.hpp"
#include "framework/runtime/session.hpp"
