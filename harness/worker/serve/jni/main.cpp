// The worker as a JNI library, for a dalvikvm that has taken the place of the worker's program.

#include <cstdio>

#include "harness/model/worker_files.h"
#include "harness/vms/art/worker/art_launch.h"
#include "harness/worker/serve/server.h"
#include "support/files.h"

extern "C" JNIEXPORT void JNICALL Java_deoptcheck_driver_Art_serve(JNIEnv* env, jclass /*helper*/,
                                                                   jstring start_file) {
  using namespace deoptcheck;
  try {
    std::string saved = read_file(utf8_of(env, start_file), 16 * kMiB);
    const Start start = std::get<Start>(take_message<ToWorker>(saved).value());
    adopt_running_art(env);
    Link link(kWorkerLinkFd);
    serve(link, start);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
}
