# The parts that run on a device: the worker, its JNI form, the shim and the test natives. They need
# no library of the target's but its C++ runtime and zlib, so a bare toolchain builds them.
cmake_minimum_required(VERSION 3.22)
project(deoptcheck_device LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_SKIP_RPATH ON)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)

# These libraries are headers only. They are linked to singly, since the rest of the build machine's
# include directory is not for the target.
set(headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})
file(GLOB jdk_folders $ENV{JAVA_HOME}/include $ENV{JAVA_HOME}/include/linux /usr/lib/jvm/*/include
     /usr/lib/jvm/*/include/linux)
foreach(entry fmt nlohmann tsl utf8cpp xxhash.h jni.h jni_md.h jvmti.h)
  find_file(HOST_${entry} ${entry} PATHS /usr/include ${jdk_folders} REQUIRED NO_DEFAULT_PATH
            NO_CMAKE_FIND_ROOT_PATH)
  file(CREATE_LINK ${HOST_${entry}} ${headers}/${entry} SYMBOLIC)
endforeach()
include_directories(${root})
include_directories(SYSTEM ${headers})
add_compile_definitions(FMT_HEADER_ONLY)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
link_libraries(Threads::Threads ZLIB::ZLIB ${CMAKE_DL_LIBS})
add_link_options(-static-libstdc++ LINKER:--no-undefined LINKER:--gc-sections)
# The NDK's toolchain has no flag for CMake's own run paths, though Android's linker obeys them.
# Some devices have pages of 16 KiB. In a file, no shell or build tool takes $ORIGIN for its own.
file(WRITE ${PROJECT_BINARY_DIR}/link-options "--enable-new-dtags -rpath $ORIGIN -z max-page-size=16384")
add_link_options(LINKER:@${PROJECT_BINARY_DIR}/link-options)
add_compile_options(-ffunction-sections)

# device_part(NAME GLOB...): a static library from files of the project.
function(device_part name)
  list(TRANSFORM ARGN PREPEND ${root}/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/(main|conversions|html_writer|pprof_writer)\\.cpp$")
  add_library(${name} STATIC ${sources})
endfunction()

device_part(support support/*.cpp)
device_part(formats profile/trace/*.cpp profile/export/*.cpp profile/hprof/*.cpp)
device_part(model results/model/result.cpp harness/model/*.cpp harness/vms/*/common/*.cpp)
device_part(in_vm harness/worker/*/*.cpp harness/worker/*/*/*.cpp
            harness/vms/*/worker/*.cpp harness/vms/worker_families.cpp)

file(GLOB_RECURSE shim_sources CONFIGURE_DEPENDS ${root}/jni/*.cpp)
add_library(deoptcheck SHARED ${shim_sources})
target_link_libraries(deoptcheck PRIVATE formats support)

add_executable(deoptcheck-worker ${root}/harness/worker/serve/main.cpp)
add_library(worker-jni MODULE ${root}/harness/worker/serve/jni/main.cpp)
set_target_properties(worker-jni PROPERTIES OUTPUT_NAME deoptcheck-worker)
file(GLOB test_library_sources CONFIGURE_DEPENDS ${root}/harness/test_library/*.cpp)
add_library(arttest MODULE ${test_library_sources})
foreach(target deoptcheck-worker worker-jni arttest)
  target_link_libraries(${target} PRIVATE in_vm model formats support deoptcheck)
endforeach()

# Where --target looks for them.
if(ANDROID_ABI)
  set(platform ${ANDROID_ABI})
else()
  set(platform linux-${CMAKE_SYSTEM_PROCESSOR})
endif()
install(TARGETS deoptcheck deoptcheck-worker worker-jni arttest
        DESTINATION lib/deoptcheck/${platform})
install(FILES $<TARGET_FILE:arttest> RENAME libarttestd.so DESTINATION lib/deoptcheck/${platform})
