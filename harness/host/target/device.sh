#!/bin/sh
# What deoptcheck asks of a device, in commands that Android's shell and toybox have.

# Prints why a directory cannot hold the worker and its files, or nothing if it can.
problem_of() {
  trial=$1/deoptcheck-trial-$$
  if [ ! -d "$1" ]; then
    echo "missing"
  elif command -v getprop >/dev/null && [ "${1#/data/}" = "$1" ] && [ "${1#/mnt/expand/}" = "$1" ]; then
    echo "not below /data, where Android loads libraries"
  elif ! (: >"$trial") 2>/dev/null; then
    echo "not writable"
  elif ! (echo "#!$(command -v sh)" && printf '#%0200000d\n' 0) >"$trial" 2>/dev/null; then
    echo "full"
  elif ! (chmod 700 "$trial" && "$trial") 2>/dev/null; then
    echo "cannot hold programs"
  fi
  rm -f "$trial" 2>/dev/null
}

probe() {
  echo "abi	$(getprop ro.product.cpu.abi 2>/dev/null)"
  echo "api	$(getprop ro.build.version.sdk 2>/dev/null)"
  echo "machine	$(uname -m)"
  for directory in ${TMPDIR:+"$TMPDIR"} /tmp /data/local/tmp /sdcard; do
    echo "temp	$directory	$(problem_of "$directory")"
  done
}

# Takes a variant of HotSpot and a home, either of which may be empty. Prints a home and a library.
find_vm() {
  variant=${1:-server}
  if [ -n "$2" ]; then
    set -- "$2"
  else
    java=$(readlink -f "$(command -v java)" 2>/dev/null)
    set -- /apex/com.android.art /apex/com.android.runtime /system "${JAVA_HOME:-}" "${java%/bin/java}"
  fi
  for home in "$@"; do
    for library in "$home"/lib64/libart.so "$home"/lib/libart.so "$home/lib/$variant/libjvm.so" \
      "$home"/jre/lib/*/"$variant"/libjvm.so; do
      if [ -n "$home" ] && [ -f "$library" ]; then
        printf '%s\n%s\n' "$home" "$library"
        return
      fi
    done
  done
}

# Makes the gate's directory, and removes it when stdin closes, however the runner ends.
keep_directory() {
  trap '' HUP PIPE
  mkdir "$1" || exit
  echo ready
  read -r _
  rm -rf "$1" 2>/dev/null || { sleep 1 && rm -rf "$1"; }
}

check_health() {
  problem=$(problem_of "$1")
  [ -z "$problem" ] || { echo "$1: $problem" && exit 1; }
}

# Takes the gate's directory, the worker's in it, those of workers that have ended, and a command.
# adbd gives the shell one socket as stdin and stdout, and that becomes the worker's link.
start_worker() {
  cd "$1" && mkdir "$2" && echo $$ >"$2/.pid" || exit
  for ended in $3; do rm -rf "$ended"; done
  cd "$2" || exit
  shift 3
  exec env "$@" 3<&0 </dev/null >&2
}

run_in() {
  cd "$1" || exit
  [ "$1" = / ] || echo $$ >.pid
  shift
  exec env "$@"
}

protect_libraries() {
  chmod a-w "$1"/*.so
}

# Android's VM prints no stack as it crashes. The system does, into this log.
crash_log_of() {
  command -v logcat >/dev/null && cat "$1/.pid" || return 0
  logcat -d -b crash -v threadtime 2>/dev/null | tail -n 5000
}

abort_for_log() {
  command -v logcat >/dev/null && pid=$(cat "$1/.pid") && kill -ABRT "$pid" 2>/dev/null || return 0
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    kill -0 "$pid" 2>/dev/null && sleep 1
  done
  return 0
}

has_file() {
  [ ! -e "$1" ] || echo yes
}

read_end_of() {
  [ ! -f "$1" ] || tail -c "$2" "$1"
}

send_quit_signal() {
  kill -QUIT "$(cat "$1/.pid")" 2>/dev/null || true
}

"$@"
