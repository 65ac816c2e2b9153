# perf/ and code/ form a library of their own, so that the agent, which links deoptcheck_profile,
# never brings libelf, zstd or lzma into a VM's process.
get_target_property(other_sources deoptcheck_profile SOURCES)
set(own_sources ${other_sources})
list(FILTER own_sources INCLUDE REGEX "/profile/(perf|code)/[^/]*$")
list(REMOVE_ITEM other_sources ${own_sources})
set_property(TARGET deoptcheck_profile PROPERTY SOURCES ${other_sources})

add_library(deoptcheck_lowlevel STATIC ${own_sources})
set_target_properties(deoptcheck_lowlevel PROPERTIES UNITY_BUILD_BATCH_SIZE 32)
target_link_libraries(deoptcheck_lowlevel PUBLIC deoptcheck_profile PRIVATE elf lzma zstd)
target_include_directories(deoptcheck_lowlevel SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
