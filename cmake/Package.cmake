# What an installation has beside the programs, and the packages that are made of it.
include(CMakePackageConfigHelpers)

install(EXPORT deoptcheck NAMESPACE deoptcheck:: FILE deoptcheckTargets.cmake
        DESTINATION lib/cmake/deoptcheck)
write_basic_package_version_file(deoptcheckConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/deoptcheckConfig.cmake ${PROJECT_BINARY_DIR}/deoptcheckConfigVersion.cmake
        DESTINATION lib/cmake/deoptcheck)

# The program writes its own manual page, which a cross build cannot have it do.
if(NOT CMAKE_CROSSCOMPILING)
  set(man_page ${PROJECT_BINARY_DIR}/deoptcheck.1)
  add_custom_command(
    OUTPUT ${man_page}.gz
    COMMAND deoptcheck man-page > ${man_page}
    COMMAND gzip -9nf ${man_page}
    DEPENDS deoptcheck ${DEOPTCHECK_SHARE_DIR}/deoptcheck.1.in)
  add_custom_target(man_page ALL DEPENDS ${man_page}.gz)
  add_dependencies(installed_parts man_page)
  install(FILES ${man_page}.gz DESTINATION share/man/man1)
endif()
install(FILES runner/data/completion/deoptcheck.bash
        DESTINATION share/bash-completion/completions RENAME deoptcheck)
install(FILES runner/data/completion/deoptcheck.zsh
        DESTINATION share/zsh/vendor-completions RENAME _deoptcheck)
install(DIRECTORY schemas DESTINATION share/deoptcheck)
install(DIRECTORY docs examples DESTINATION share/doc/deoptcheck)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/deoptcheck OPTIONAL)

set(DEOPTCHECK_PACKAGER "deoptcheck" CACHE STRING "The Maintainer of the .deb, as NAME <ADDRESS>")
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT ${DEOPTCHECK_PACKAGER})
set(CPACK_PACKAGE_FILE_NAME deoptcheck-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "test harness for a Java VM's deoptimization")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Forces a JIT to deoptimize, proves that it did, and checks the answers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "default-jdk-headless | java11-sdk-headless")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "adb, libgtest-dev, linux-perf")
include(CPack)
