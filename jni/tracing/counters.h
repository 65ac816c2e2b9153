#pragma once

// The counts of allocations, collections and class initializations.

#include <jvmti.h>

#include <cstdint>

namespace deoptcheck::shim {

// The bit numbers of VMDebug's KIND_ constants.
enum class Count : uint8_t {
  kAllocatedObjects,
  kAllocatedBytes,
  kFreedObjects,
  kFreedBytes,
  kCollections,
  kClassInits,
  kClassInitNanos,
};

// The program and a trace count independently of each other.
enum class CountUser : uint8_t { kProgram, kTrace };

// Call it while the agent loads: a thread settles its sampling interval when it is created.
void prepare_counting();

// A start sets that user's counts to 0.
void start_counting(JNIEnv* env, CountUser user);
void stop_counting(JNIEnv* env, CountUser user);

int64_t global_count(JNIEnv* env, CountUser user, Count count);
// The program's counts for the calling thread.
int64_t thread_count(JNIEnv* env, Count count);
// Bits 0 to 6 are the program's global counts, and bits 16 to 22 the calling thread's.
void reset_counts(JNIEnv* env, uint32_t kinds);

// For the sources of allocation events: these were made by the calling thread.
void count_allocation(int64_t objects, int64_t bytes);

}  // namespace deoptcheck::shim
