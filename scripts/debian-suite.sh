# shellcheck shell=bash
# For scripts that take packages from a Debian suite, and install none of them.

# shellcheck disable=SC2034 # It is for those scripts.
fixtures=${XDG_CACHE_HOME:-$HOME/.cache}/deoptcheck-fixtures

# open_suite SUITE DIRECTORY: keeps an apt state there, which suite_apt then uses.
open_suite() {
  local mirror keyring=/usr/share/keyrings/debian-archive-keyring.gpg
  # shellcheck disable=SC2016 # apt expands the field.
  mirror=${DEOPTCHECK_DEBIAN_MIRROR:-$(
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Created-By: Packages' | sed -n 1p)}
  if [[ -z $mirror ]]; then
    echo "${0##*/}: apt knows no Debian mirror; run apt-get update, or set DEOPTCHECK_DEBIAN_MIRROR" >&2
    return 1
  fi
  suite_state=$2
  mkdir -p "$suite_state"/{lists/partial,cache,parts}
  touch "$suite_state/status"
  printf '%s [signed-by=%s] %s %s main\n' deb "$keyring" "$mirror" "$1" deb-src "$keyring" "$mirror" "$1" \
    >"$suite_state/sources.list"
  suite_apt update --error-on=any
}

suite_apt() {
  apt-get -qq -o "Dir::Etc::SourceList=$suite_state/sources.list" \
    -o "Dir::Etc::SourceParts=$suite_state/parts" -o "Dir::State::Lists=$suite_state/lists" \
    -o "Dir::State::Status=$suite_state/status" -o "Dir::Cache=$suite_state/cache" \
    -o "APT::Sandbox::User=$(id -un)" "$@" >&2
}

# enter_draft_of DIRECTORY: goes to an empty directory beside it, which lasts until the script ends.
enter_draft_of() {
  mkdir -p "$(dirname "$1")"
  draft=$(mktemp -d "$1.XXXXXX")
  trap 'rm -rf "$draft"' EXIT
  cd "$draft" || return
}

suite_of_jdk() {
  if (($1 <= 17)); then echo bookworm; elif (($1 <= 25)); then echo trixie; else echo sid; fi
}
