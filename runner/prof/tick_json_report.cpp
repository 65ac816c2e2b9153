#include <nlohmann/json.hpp>

#include "runner/prof/reports.h"

namespace deoptcheck::runner::prof {

void write_json_report(const profile::code::TickProfile& ticks, const profile::Sink& out) {
  using nlohmann::ordered_json;
  ordered_json report = {{"samples", ticks.samples},
                         {"symbols", ordered_json::array()},
                         {"libraries", ordered_json::array()},
                         {"tiers", ordered_json::object()},
                         {"warnings", ticks.warnings}};
  for (const auto& symbol : ticks.symbols) {
    report["symbols"].push_back({{"name", symbol.name},
                                 {"origin", symbol.origin},
                                 {"ticks", symbol.ticks},
                                 {"tier", name_of(symbol.tier)}});
  }
  for (const auto& library : ticks.libraries) {
    report["libraries"].push_back({{"name", library.name}, {"ticks", library.ticks}});
  }
  for (size_t i = 0; i < profile::code::kTierCount; ++i) {
    const auto tier = static_cast<profile::code::Tier>(i);
    report["tiers"][std::string(name_of(tier))] = ticks.ticks_in(tier);
  }
  out(report.dump(2, ' ', false, ordered_json::error_handler_t::replace) + "\n");
}

}  // namespace deoptcheck::runner::prof
