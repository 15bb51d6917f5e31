cmake_minimum_required(VERSION 4.4)

file(STRINGS framework/base/version.hpp version_line REGEX "version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(foreflow VERSION ${version} LANGUAGES CXX SPDX_LICENSE MIT
        DESCRIPTION "Dataflow framework for streaming adaptive prediction")

option(FOREFLOW_PROGRAM "Build the foreflow program" ${PROJECT_IS_TOP_LEVEL})
option(FOREFLOW_PYTHON "Build the Python module" OFF)
option(FOREFLOW_DEVELOPER "Build the tests and benchmarks" OFF)
option(FOREFLOW_NATIVE "Compile the kernels for this processor alone, which is quicker" OFF)
option(FOREFLOW_FUZZ "Build the libFuzzer targets (clang only)" OFF)
set(FOREFLOW_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/CompilerOptions.cmake)
include(cmake/Embed.cmake)
include(cmake/Unity.cmake)

# The core has all but sound files and devices, which load a dozen libraries.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS framework/*.cpp nodes/*.cpp)
file(GLOB_RECURSE full_sources CONFIGURE_DEPENDS framework/io/sound/*.cpp framework/io/device/*.cpp
  framework/lossless/*.cpp nodes/audio_*.cpp nodes/reference_in.cpp nodes/microphone.cpp nodes/speaker.cpp apps/jobs/*.cpp)
list(REMOVE_ITEM core_sources ${full_sources})
foreach(part core full)
  add_library(foreflow_${part} SHARED ${${part}_sources})
  set_target_properties(foreflow_${part} PROPERTIES EXPORT_NAME ${part}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_link_libraries(foreflow_${part}
    PRIVATE Boost::headers Eigen3::Eigen nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
  foreflow_search_in(foreflow_${part} $ORIGIN)
  foreflow_unite(foreflow_${part})
endforeach()

add_library(foreflow::core ALIAS foreflow_core)
target_compile_features(foreflow_core PUBLIC cxx_std_23)
target_include_directories(foreflow_core PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/foreflow>)
target_link_libraries(foreflow_core PUBLIC fmt::fmt PRIVATE hwy::hwy ${YAML_CPP} ${LIBCSV})
target_compile_definitions(foreflow_core PRIVATE ${highway_targets})

set_target_properties(foreflow_full PROPERTIES OUTPUT_NAME foreflow)
target_link_libraries(foreflow_full PUBLIC foreflow_core PRIVATE PkgConfig::audio)

# A program names sound nodes only in its graphs, so the linker must be told that it needs them.
add_library(foreflow INTERFACE)
add_library(foreflow::foreflow ALIAS foreflow)
target_link_libraries(foreflow INTERFACE -Wl,--push-state,--no-as-needed foreflow_full -Wl,--pop-state)

# Whatever does arithmetic on every sample. The kernels of a family of nodes are its *_model.cpp.
file(GLOB hot_sources CONFIGURE_DEPENDS framework/simd/*.cpp framework/learn/*.cpp nodes/*/*_model.cpp
  nodes/*/*/*_model.cpp apps/jobs/train/*.cpp nodes/math/*.cpp nodes/sources/signal.cpp framework/io/encoding.cpp
  framework/node/elementwise.cpp framework/lossless/reference.cpp nodes/echo/*.cpp)
set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS "${hot_options}")

# GCC sees uninitialised memory in Eigen's eigensolver, and an overflow in Boost's queue.
set_property(SOURCE framework/io/device/sound_stream.cpp APPEND PROPERTY COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow;-Wno-array-bounds>")
set_property(SOURCE apps/jobs/train/soap.cpp APPEND PROPERTY COMPILE_OPTIONS
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

file(GLOB library_graphs CONFIGURE_DEPENDS graphs/library/*.yaml)
foreflow_embed(foreflow_core library_graphs ${library_graphs})
file(GLOB library_weights CONFIGURE_DEPENDS graphs/library/*.weights)
foreflow_embed(foreflow_core library_weights ${library_weights})

if(FOREFLOW_PROGRAM)
  add_subdirectory(apps/web)
  add_subdirectory(apps/cli)
endif()
if(FOREFLOW_PYTHON)
  add_subdirectory(apps/python)
endif()
if(FOREFLOW_DEVELOPER)
  add_subdirectory(benchmarks)
  add_subdirectory(tests)
endif()
include(cmake/Install.cmake)
