find_package(CLI11 2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(foreflow_program ${sources})
target_link_libraries(foreflow_program PRIVATE foreflow foreflow_web CLI11::CLI11)
foreflow_unite(foreflow_program)
set_target_properties(foreflow_program PROPERTIES OUTPUT_NAME foreflow)
foreflow_search_in(foreflow_program $ORIGIN/../lib $ORIGIN/../${CMAKE_INSTALL_LIBDIR})

# The program looks for shipped graphs in ../share/foreflow, here as when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/foreflow)
foreach(folder graphs data)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/foreflow/${folder} SYMBOLIC)
endforeach()
