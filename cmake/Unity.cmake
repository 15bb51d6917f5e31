# foreflow_unite(TARGET) compiles each folder of the target's sources as one file, in a build that
# nobody edits: a sanitizer's, a wheel's or another project's. Most of a small file's time goes on
# its headers. Sources with options of their own stay apart, as do users' nodes in nodes/ itself,
# and the tests' support, which holds Catch2's own main.
function(foreflow_unite target)
  if(NOT FOREFLOW_SANITIZE AND (FOREFLOW_PROGRAM OR FOREFLOW_DEVELOPER))
    return()
  endif()
  # Every node's file has a variable of this name.
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_MODE GROUP UNITY_BUILD_UNIQUE_ID registration)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_filename_component(folder ${source} DIRECTORY)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${folder} group)
    if(NOT group MATCHES "^(nodes|tests_support)$")
      set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
