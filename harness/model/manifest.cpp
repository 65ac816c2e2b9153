#include "harness/model/manifest.h"

#include <nlohmann/json.hpp>

namespace deoptcheck {

std::string ArtTestNeeds::unmet() const {
  if (missing_native.empty()) return "";
  return "it needs the native method " + missing_native + ", which is not supplied";
}

Manifest parse_manifest(std::string_view text) {
  const nlohmann::json json = nlohmann::json::parse(text);
  Manifest manifest{json.at("entryClass"), json.at("release"), json.at("siteCount"), {}, {}};
  json.at("mainHolder").get_to(manifest.main_holder);
  json.at("moduleName").get_to(manifest.module_name);
  json.at("usesRuntime").get_to(manifest.uses_runtime);
  json.at("watchesObjectDeath").get_to(manifest.watches_object_death);
  json.at("usesThreads").get_to(manifest.uses_threads);
  json.at("usesHashes").get_to(manifest.uses_hashes);
  json.at("createdThrowables").get_to(manifest.created_throwables);
  for (const nlohmann::json& entry : json.at("entries")) {
    manifest.entries.push_back({entry.at("name"), entry.at("descriptor"),
                                entry.at("callerDescriptor"), entry.at("isStatic"),
                                entry.at("callsHere"), entry.at("startsTracing"),
                                entry.at("readsMode"), entry.at("hasLoop"),
                                entry.at("togglesAfterLoop"), entry.at("readsExceptions")});
  }
  for (const nlohmann::json& method : json.at("methods")) {
    manifest.methods.push_back({method.at("className"), method.at("name"), method.at("descriptor"),
                                method.at("sourceFile"), method.at("inLibrary"),
                                method.at("codeBytes"), method.at("firstSite"), method.at("bcis"),
                                method.at("sweepBcis"), method.at("lines"), method.at("loopHeads"),
                                method.at("unhooked"), method.at("opcodes"), method.at("targets"),
                                method.at("isStatic"), method.at("freedom"), method.at("constants"),
                                method.at("frames"), method.at("spoilsArguments")});
    for (const nlohmann::json& variable : method.at("variables")) {
      manifest.methods.back().variables.push_back(
          {variable.at("name"), variable.at("slot"), variable.at("from"), variable.at("to")});
    }
  }
  if (const nlohmann::json test = json.value("artTest", nlohmann::json()); test.is_object()) {
    manifest.art_test = {test.at("loadsLibrary"), test.at("usesRuntime"),
                         test.at("asksAboutFrames"), test.at("missingNative")};
  }
  return manifest;
}

}  // namespace deoptcheck
