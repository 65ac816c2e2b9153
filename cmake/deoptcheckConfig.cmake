# find_package(deoptcheck) gives the library deoptcheck::embed, and deoptcheck_RUNTIME_JAR, against
# which to compile Java code that uses dalvik.system.VMDebug or deoptcheck.Deopt.
include(${CMAKE_CURRENT_LIST_DIR}/deoptcheckTargets.cmake)
get_filename_component(deoptcheck_RUNTIME_JAR
                       ${CMAKE_CURRENT_LIST_DIR}/../../../share/deoptcheck/deoptcheck.jar REALPATH)
