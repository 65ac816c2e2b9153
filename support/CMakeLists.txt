deoptcheck_library(support)
# Header-only: the shared libfmt would bring the system's libstdc++ into the VM's process.
target_link_libraries(deoptcheck_support PUBLIC fmt::fmt-header-only Threads::Threads)
