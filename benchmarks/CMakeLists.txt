# The peers get every advantage: they are compiled for this very processor.
find_library(LIQUID liquid)
if(LIQUID)
  add_executable(peers EXCLUDE_FROM_ALL peers.cpp)
  target_link_libraries(peers PRIVATE Eigen3::Eigen fmt::fmt ${LIQUID})
  target_compile_options(peers PRIVATE -O3 -march=native -ffp-contract=fast
    -Wno-deprecated-declarations $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()

find_library(SPEEXDSP speexdsp)
if(SPEEXDSP AND LIQUID)
  add_executable(speexdsp_peer EXCLUDE_FROM_ALL speexdsp.cpp)
  target_link_libraries(speexdsp_peer PRIVATE fmt::fmt ${SPEEXDSP})
  add_dependencies(peers speexdsp_peer)
endif()

add_library(instruction_set MODULE EXCLUDE_FROM_ALL instruction_set.cpp)
target_include_directories(instruction_set PRIVATE ${PROJECT_SOURCE_DIR})
