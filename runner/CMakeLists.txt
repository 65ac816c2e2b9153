deoptcheck_library(runner)
target_link_libraries(deoptcheck_runner PUBLIC deoptcheck_host deoptcheck_profile
                      deoptcheck_lowlevel CLI11::CLI11 nlohmann_json::nlohmann_json)

target_link_libraries(deoptcheck_runner PUBLIC deoptcheck_fuzz)

add_executable(deoptcheck main.cpp)
target_link_libraries(deoptcheck PRIVATE deoptcheck_runner)
target_compile_definitions(deoptcheck PRIVATE DEOPTCHECK_VERSION="${PROJECT_VERSION}")
set_target_properties(deoptcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DEOPTCHECK_BIN_DIR})
add_dependencies(deoptcheck deoptcheck-worker runtime_jar builder_jar jtreg_jar stress_classes)
deoptcheck_build_quickly(deoptcheck_runner deoptcheck)
install(TARGETS deoptcheck DESTINATION bin)

file(GLOB_RECURSE data CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/data data/*)
foreach(name ${data})
  configure_file(data/${name} ${DEOPTCHECK_SHARE_DIR}/${name} COPYONLY)
endforeach()
install(DIRECTORY data/ DESTINATION share/deoptcheck)
