deoptcheck_library(fuzz)
target_link_libraries(deoptcheck_fuzz PUBLIC deoptcheck_host nlohmann_json::nlohmann_json)
deoptcheck_build_quickly(deoptcheck_fuzz)

file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/features ${DEOPTCHECK_SHARE_DIR}/features SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/java/jtreg ${DEOPTCHECK_SHARE_DIR}/jtreg SYMBOLIC)
install(DIRECTORY features ${PROJECT_SOURCE_DIR}/java/jtreg DESTINATION share/deoptcheck)

# Not deoptcheck_jar(): javac's tree API is no part of Java 8.
set(CMAKE_JAVA_COMPILE_FLAGS --release 11 -encoding UTF-8 -Xlint:all -Werror)
file(GLOB_RECURSE outline_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/java/outline/*.java)
add_jar(outline_jar ${outline_sources} OUTPUT_NAME outline OUTPUT_DIR ${DEOPTCHECK_SHARE_DIR})
add_dependencies(deoptcheck_fuzz outline_jar)
install(FILES ${DEOPTCHECK_SHARE_DIR}/outline.jar DESTINATION share/deoptcheck)
