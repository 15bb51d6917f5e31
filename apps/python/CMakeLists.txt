find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
Python_add_library(_engine MODULE WITH_SOABI ${sources})
target_link_libraries(_engine PRIVATE foreflow pybind11::headers)
foreflow_unite(_engine)
set(package ${PROJECT_BINARY_DIR}/python/foreflow)
set_target_properties(_engine PROPERTIES
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN)

# So that build/python can be imported from.
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS foreflow/*.py foreflow/*.pyi)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

# A wheel carries the engine beside the module.
install(TARGETS _engine DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
foreach(library foreflow_core foreflow_full)
  install(FILES $<TARGET_FILE:${library}> RENAME $<TARGET_SONAME_FILE_NAME:${library}>
          DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
endforeach()
