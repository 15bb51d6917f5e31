# foreflow_unite(TARGET) compiles each folder of the target's sources as one file, because most of a
# small file's time goes on its headers. Sources with options of their own stay apart, as do users'
# nodes in nodes/ itself, and the tests' support, which holds Catch2's own main.
# -DCMAKE_UNITY_BUILD=OFF compiles every file apart, which is quicker after a small edit.
function(foreflow_unite target)
  if(DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_UNITY_BUILD)
    return()
  endif()
  # Every node's file has a variable named `registration`.
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_MODE GROUP UNITY_BUILD_UNIQUE_ID registration UNITY_BUILD_RELOCATABLE ON)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    if(NOT group MATCHES "^(nodes|tests_support)$")
      set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
