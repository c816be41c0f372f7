# shellcheck shell=bash
# Installs missing Debian packages and builds the project; sourced by the scripts beside it.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

build_packages=(
  catch2 ccache clang-22 cmake libclang-22-dev libclang-cpp22-dev libfmt-dev libz3-dev libzstd-dev lld-22
  llvm-22-dev ninja-build nlohmann-json3-dev python3 zlib1g-dev
)

release_tools=$root/.release-tools

say() {
  echo "${0##*/}: $*" >&2
}

# Status 2, because the analyzer's status 1 means findings.
die() {
  say "$*"
  exit 2
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_missing() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    say "this is not a Debian system, so nothing is installed for you; if a step fails, install the equivalents of: $*"
    return
  fi

  local installed package missing=()
  # dpkg-query fails on a package that it has never seen, which only means that the package is missing.
  installed=$(dpkg-query --show --showformat '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null) || true
  for package; do
    grep -qxF "$package installed" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    die "packages are missing and there is no sudo; as root, run: apt-get install ${missing[*]}"
  fi
  say "installing missing packages: ${missing[*]}"
  as_root apt-get update >&2 || say "apt-get update failed; trying the package lists already here"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${missing[@]}" >&2 ||
    die "could not install: ${missing[*]}"
}

# The build links a second program against this system root if it is there, so this comes before it.
fetch_release_tools() {
  [[ ! -x $release_tools/bin/rattler-build ]] || return 0
  command -v micromamba >/dev/null &&
    micromamba create --yes --quiet --prefix "$release_tools" --override-channels --channel conda-forge \
      sysroot_linux-64=2.28 libgcc-devel_linux-64=12 libz3=4.16 python pip wheel rattler-build >&2
}

# Everything goes to standard error, which leaves standard output to the analyzer's report.
build() {
  install_missing "${build_packages[@]}"
  (cd "$root" && cmake --preset default && cmake --build --preset default) >&2 || die "the build failed"
}
