#pragma once

#include <string>
#include <vector>

#include "harness/model/java_version.h"
#include "support/files.h"

namespace deoptcheck {

struct VmInstall {
  fs::path given;  // as the user named it, made absolute
  fs::path home;
  fs::path library;
  // For ART, on this machine: what makes dex files, and the harness's classes in one.
  fs::path dexer = {};
  fs::path runtime_dex = {};
};

// The path is a JDK or JRE, a JDK's build directory, a conda prefix, a `java` or a libjvm.so.
// For ART it is a host build's directory, its `dalvikvm` or its libart.so. `variant` picks among a
// JDK's VMs: server, client, zero or minimal. Throws InputError.
VmInstall locate_vm(const fs::path& path, const std::string& variant = "");

// JAVA_HOME, or else `java` on PATH. Throws InputError.
fs::path default_vm_path();

// Removes the launcher's -server, -client, -zero or -minimal, and gives its variant.
std::string take_vm_variant(std::vector<std::string>& options);

}  // namespace deoptcheck
