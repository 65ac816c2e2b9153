#pragma once

#include <array>
#include <string>
#include <vector>

#include "harness/host/vm_family.h"
#include "harness/model/java_version.h"

namespace deoptcheck {

constexpr auto kVmVariants =
    std::to_array<std::string_view>({"server", "client", "zero", "minimal"});

// Throws InputError.
const VmFamily& family_of(const fs::path& library);

// The path is a JDK or JRE, a JDK's build directory, a conda prefix, a `java` or a libjvm.so.
// For ART it is a host build's directory, its `dalvikvm` or its libart.so. `variant` picks among a
// JDK's VMs: server, client, zero or minimal. Throws InputError.
VmInstall locate_vm(const fs::path& path, const std::string& variant = "");

// JAVA_HOME, or else `java` on PATH. Throws InputError.
fs::path default_vm_path();

// ANDROID_HOST_OUT, or its usual place below ANDROID_BUILD_TOP. Empty if neither is set.
fs::path host_build_of_art();

// Removes the launcher's -server, -client, -zero or -minimal, and gives its variant.
std::string take_vm_variant(std::vector<std::string>& options);

}  // namespace deoptcheck
