include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/foreflow)
install(TARGETS foreflow_core foreflow_full foreflow EXPORT foreflow)
install(EXPORT foreflow NAMESPACE foreflow:: FILE foreflowTargets.cmake DESTINATION ${config_folder})
write_basic_package_version_file(foreflowConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/foreflowConfig.cmake ${PROJECT_BINARY_DIR}/foreflowConfigVersion.cmake
        DESTINATION ${config_folder})
install(DIRECTORY include/ framework DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/foreflow
        FILES_MATCHING PATTERN *.hpp)
if(NOT FOREFLOW_PROGRAM)
  return()
endif()

install(TARGETS foreflow_program)
install(DIRECTORY graphs data examples DESTINATION share/foreflow)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The foreflow maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libfmt-dev)  # for the headers
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS graphviz)
  include(CPack)
endif()
