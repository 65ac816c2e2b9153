#pragma once

#include <nlohmann/json_fwd.hpp>

#include "harness/host/formats/case.h"

namespace deoptcheck::run_test {

// What a build.py may ask of default_build.
struct BuildOptions {
  bool need_dex = false;
  int api_level = kUsualApiLevel;
  bool use_desugar = true;
  bool use_hiddenapi = true;
  bool use_smali = true;
  bool use_jasmin = true;
  std::string zip_compression_method = "deflate";
  int zip_align_bytes = 1;
  int release = 0;  // of Java; 0 if the script does not say
  std::vector<std::string> javac_args = {};
  std::vector<std::string> javac_classpath = {};
  std::vector<std::string> d8_flags = {};
  // Neither changes anything here: no dex container is made, and the sources stay.
  bool d8_dex_container = true;
  bool delete_srcs = true;
};

// Throws UnsupportedTest for a keyword or value that is not understood, and InputError.
BuildOptions with_build_keywords(BuildOptions options, nlohmann::json keywords,
                                 const fs::path& script);

}  // namespace deoptcheck::run_test
