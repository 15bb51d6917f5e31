if(FOREFLOW_FUZZ)
  add_custom_target(fuzzers)
  foreach(name graph table state control lossless)
    add_executable(fuzz_${name} fuzz/${name}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE foreflow foreflow_web)
    target_compile_definitions(fuzz_${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
  endforeach()
endif()

find_package(Catch2 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS support/*.cpp framework/*.cpp nodes/*.cpp)
add_executable(foreflow_tests ${sources} ${PROJECT_SOURCE_DIR}/apps/jobs/train/loss.cpp)
target_link_libraries(foreflow_tests PRIVATE foreflow Catch2::Catch2 Eigen3::Eigen)
target_compile_definitions(foreflow_tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(foreflow_tests PRIVATE -Og)
foreflow_unite(foreflow_tests)

add_library(odd_device MODULE support/preload/odd_device.cpp)
target_include_directories(odd_device SYSTEM PRIVATE ${audio_INCLUDE_DIRS})
target_link_libraries(odd_device PRIVATE ${CMAKE_DL_LIBS})

# The examples are projects of their own. Here they are only made known to the linter.
add_library(examples OBJECT EXCLUDE_FROM_ALL
  ../examples/embed/embed.cpp ../examples/own_node/main.cpp ../examples/plugin/smoother.cpp
  fixtures/first_release/plugin.cpp fixtures/first_release/program.cpp)
target_link_libraries(examples PRIVATE foreflow)
