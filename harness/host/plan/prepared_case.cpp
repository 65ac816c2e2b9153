#include "harness/host/plan/prepared_case.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/host/formats/value_reader.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

std::vector<Value> read_arguments(const JsonNode* args, const JsonNode& otherwise,
                                  const Entry& entry) {
  const std::vector<std::string> types = parse_signature(entry.descriptor).parameters;
  const size_t given = args != nullptr ? args->elements().size() : 0;
  if (given != types.size()) {
    (args != nullptr ? *args : otherwise)
        .fail(fmt::format("{}{} takes {} argument{}, not {}", entry.name, entry.descriptor,
                          types.size(), types.size() == 1 ? "" : "s", given));
  }
  std::vector<Value> values;
  for (size_t i = 0; i < given; ++i) {
    try {
      values.push_back(read_argument(args->elements()[i], types[i]));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} (argument {} of {} has the type {})", error.what(), i + 1,
                                   entry.name, source_name(types[i])));
    }
  }
  return values;
}

PreparedCheck fit(const Check& check, const Entry& entry) {
  PreparedCheck prepared{.name = "",
                         .entry = entry,
                         .args = {},
                         .warmups = {},
                         .expected = {},
                         .tuning = check.tuning};
  prepared.args = read_arguments(check.args ? &*check.args : nullptr, check.method, entry);
  for (const JsonNode& args : check.warmup) {
    prepared.warmups.push_back(read_arguments(&args, args, entry));
  }
  if (check.throws) prepared.expected.emplace()[Channel::kException] = *check.throws;
  if (check.returns) {
    const std::string type = parse_signature(entry.descriptor).result;
    try {
      prepared.expected.emplace()[Channel::kResult] =
          canonical_text(read_result(*check.returns, type));
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("{} ({} returns {})", error.what(), entry.name, source_name(type)));
    }
  }
  std::vector<std::string> shown;
  for (const Value& arg : prepared.args) shown.push_back(abbreviate(canonical_text(arg), 80));
  prepared.name = fmt::format("{}({})", entry.name, fmt::join(shown, ", "));
  return prepared;
}

// Of several methods with the name, the one that the check's values fit.
PreparedCheck prepare_check(const Check& check, const Manifest& manifest) {
  std::vector<PreparedCheck> fitting;
  std::vector<std::string> misfits;
  for (const Entry& entry : manifest.entries) {
    if (entry.name != check.method.text()) continue;
    if (!check.descriptor.empty() && check.descriptor != entry.descriptor) continue;
    try {
      fitting.push_back(fit(check, entry));
    } catch (const InputError& error) {
      misfits.emplace_back(error.what());
    }
  }
  if (fitting.size() == 1) return std::move(fitting.front());
  if (fitting.size() > 1) {
    check.method.fail(fmt::format(R"(the values fit both {0}{1} and {0}{2}: add "descriptor")",
                                  check.method.text(), fitting[0].entry.descriptor,
                                  fitting[1].entry.descriptor));
  }
  if (!misfits.empty()) throw InputError(fmt::format("{}", fmt::join(misfits, "\n")));
  check.method.fail(fmt::format("class {} has no static method {}{}", manifest.entry_class,
                                check.method.text(), check.descriptor));
}

PreparedCheck prepare_main(const Case& source, const Entry& entry) {
  Value args{"[" + std::string(kStringType)};
  for (const std::string& arg : source.program_args) {
    args.elements.push_back({std::string(kStringType), 0, utf8_to_utf16(arg)});
  }
  return {"main", entry, {args}, {}, std::nullopt, source.tuning};
}

}  // namespace

PreparedCase prepare(Case source, BuiltCase built) {
  const Manifest& manifest = built.manifest;
  if (source.is_program && manifest.entries.empty()) {
    throw InputError(fmt::format("{}: there is no class {}with a main method", source.entry_place,
                                 source.entry_class.empty() ? "" : source.entry_class + ' '));
  }
  if (manifest.entry_class.empty()) {
    throw InputError(
        fmt::format("{}: the case has no class {}", source.entry_place, source.entry_class));
  }

  std::vector<PreparedCheck> checks;
  if (source.is_program) checks.push_back(prepare_main(source, manifest.entries.front()));
  std::map<std::string, int> uses;
  for (const Check& check : source.checks) {
    PreparedCheck& prepared = checks.emplace_back(prepare_check(check, manifest));
    if (const int use = ++uses[prepared.name]; use > 1) prepared.name += fmt::format(" #{}", use);
  }
  source.checks = {};
  const auto toggling = std::ranges::count_if(checks, [](const PreparedCheck& check) {
    return check.entry.calls_here || check.entry.starts_tracing;
  });
  return {std::move(source), std::move(built), std::move(checks), toggling};
}

}  // namespace deoptcheck
