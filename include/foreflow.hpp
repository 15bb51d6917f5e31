#pragma once

// All that a program or a plugin needs. docs/cpp.md shows how to use it.

#include "framework/core/catalog.hpp"
#include "framework/core/elementwise.hpp"
#include "framework/graph/load.hpp"
#include "framework/runtime/processor.hpp"
#include "framework/runtime/session.hpp"
