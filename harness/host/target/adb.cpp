#include "harness/host/target/adb.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/inflow.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

constexpr int kAdbSilenceSeconds = 30;
constexpr int kPushSilenceSeconds = 120;

std::string run_adb_program(std::vector<std::string> argv, int seconds, const std::string& who) {
  if (!find_on_path("adb")) throw InputError("there is no adb on PATH");
  argv.insert(argv.begin(), "adb");
  Pipe pipe = make_pipe();
  const Fd no_input(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  const int sink = pipe.write_end.get();
  ChildProcess adb({.argv = std::move(argv),
                    .descriptors = {{0, no_input.get()}, {1, sink}, {2, sink}},
                    .own_process_group = true});
  pipe.write_end.reset();
  Inflow answer{std::move(pipe.read_end)};
  // The server that adb starts may keep the pipe open.
  const ReadEnd end = read_until({&answer}, {.writer_has_ended = [&] { return adb.has_ended(); },
                                             .silence = std::chrono::seconds(seconds)});
  if (end == ReadEnd::kSilence) {
    throw InputError(fmt::format("{}: no answer for {} s", who, seconds));
  }
  const std::string& text = answer.text;
  const ExitStatus status = adb.wait();
  if (status.ok()) return text;
  throw InputError(
      fmt::format("{}: {}", who,
                  trim(text).empty() ? "adb " + status.describe() : abbreviate(trim(text), 1000)));
}

}  // namespace

std::vector<AdbDevice> list_adb_devices() {
  const std::string text = run_adb_program({"devices"}, kAdbSilenceSeconds, "adb devices");
  std::vector<AdbDevice> devices;
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> fields = split(trim(line), '\t');
    if (fields.size() == 2) devices.push_back({std::string(fields[0]), std::string(fields[1])});
  }
  return devices;
}

std::vector<std::string> choose_adb_devices(const std::vector<std::string>& targets) {
  for (const std::string& target : targets) {
    if (target != "adb" && (!target.starts_with("adb:") || target == "adb:")) {
      throw InputError(fmt::format(R"(--target: "{}" is neither adb nor adb:SERIAL)", target));
    }
  }
  const std::vector<AdbDevice> devices = list_adb_devices();
  const char* preferred = std::getenv("ANDROID_SERIAL");
  std::vector<std::string> serials;
  for (const std::string& target : targets) {
    const std::string wanted =
        target != "adb" ? target.substr(4) : (preferred != nullptr ? preferred : "");
    bool is_listed = false;
    for (const AdbDevice& device : devices) {
      if (!wanted.empty() && device.serial != wanted) continue;
      is_listed = true;
      if (device.state != "device") {
        throw InputError(fmt::format("device {}: {}", device.serial, device.state));
      }
      if (std::ranges::count(serials, device.serial) == 0) serials.push_back(device.serial);
    }
    if (is_listed) continue;
    throw InputError(wanted.empty() ? "--target adb: no device is connected"
                                    : fmt::format("device {}: not connected", wanted));
  }
  return serials;
}

std::string run_adb(const std::string& serial, const std::vector<std::string>& arguments) {
  std::vector<std::string> argv = {"-s", serial};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  return run_adb_program(std::move(argv),
                         arguments.front() == "push" ? kPushSilenceSeconds : kAdbSilenceSeconds,
                         "device " + serial);
}

std::vector<std::string> adb_shell_arguments(const std::string& script,
                                             const std::vector<std::string>& arguments) {
  std::string line = "exec sh -c " + script_quote(script) + " deoptcheck";
  for (const std::string& argument : arguments) line += ' ' + script_quote(argument);
  return {"shell", "-T", line};
}

}  // namespace deoptcheck
