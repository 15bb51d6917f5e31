set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# foreflow_search_in(TARGET FOLDER...) says where it finds its libraries, both as built and as
# installed. Otherwise CMake pads the path with empty entries, which stand for the working directory.
function(foreflow_search_in target)
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "${ARGN}" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
endfunction()

# Results must not depend on where the compiler happens to fuse a multiply and an add, so the
# kernels say where.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-semantic-interposition)
# Kernels are compiled for AVX-512, AVX2, NEON and plain scalars, whatever else Highway offers. It
# falls back on scalars when told that its emulated vectors are broken.
if(hwy_VERSION VERSION_GREATER_EQUAL 1.0.4)
  set(neon HWY_NEON_WITHOUT_AES)
else()
  set(neon HWY_NEON)
endif()
set(highway_targets "HWY_DISABLED_TARGETS=~(HWY_AVX3|HWY_AVX2|${neon}|HWY_SCALAR)" HWY_BROKEN_EMU128=1)
# Kernels use only Highway's headers, and loading its library slows every start.
add_link_options(LINKER:--as-needed)
# Boost 1.74's coroutine support does not compile as C++20 or later.
add_compile_definitions(BOOST_ASIO_DISABLE_CO_AWAIT BOOST_ALLOW_DEPRECATED_HEADERS)

# Optimised even inside a project that chose no build type. Only the nodes gain from more.
if(NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  add_compile_options(-O2 -DNDEBUG)
  # Packing scalars costs latency, and putting off sums until they are needed costs registers.
  set(hot_options -O3 -fno-tree-slp-vectorize $<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter>)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion)

if(FOREFLOW_SANITIZE)
  add_compile_options(-fsanitize=${FOREFLOW_SANITIZE} -fno-sanitize-recover=all -Og -g1)
  # Otherwise the heavily inlined kernels take minutes each to compile.
  set(hot_options -O1 -DFOREFLOW_SMALL_KERNELS -fno-sanitize-address-use-after-scope)
  add_link_options(-fsanitize=${FOREFLOW_SANITIZE})
  # Instrumented, the standard library and Boost raise these.
  add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds;-Wno-maybe-uninitialized;-Wno-tsan>")
endif()

if(FOREFLOW_NATIVE)
  list(APPEND hot_options -march=native -DHWY_COMPILE_ONLY_STATIC)
endif()
