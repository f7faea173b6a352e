# shellcheck shell=bash
# What the scripts ask of apt.

sudo=()
((EUID == 0)) || sudo=(sudo --preserve-env)

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

install_packages() {
  local package missing=()
  for package; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# usage: use_own_lists FOLDER
# Sets the array `apt` to an apt-get that also knows Debian's source packages. Its
# lists are in FOLDER, so that the machine's sources stay as they are.
use_own_lists() {
  mkdir -p "$1/lists/partial" "$1/parts"
  # shellcheck disable=SC2016 # apt fills these in.
  apt-get indextargets --format '$(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
    sort -u | sed 's/.*/deb &\ndeb-src &/' >"$1/sources.list"
  apt=(apt-get -qq -o "Dir::Etc::SourceList=$1/sources.list"
    -o "Dir::Etc::SourceParts=$1/parts" -o "Dir::State::Lists=$1/lists"
    -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= -o APT::Sandbox::User=root)
  "${apt[@]}" update
}

# Prints where this machine gets Debian's packages, by apt's lists.
debian_mirror() {
  # shellcheck disable=SC2016 # apt fills these in.
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u |
    grep -m 1 . || { echo "apt has no source of Debian's." >&2 && return 1; }
}
