# shellcheck shell=bash
# Installs missing programs from Debian's packages: for the whole system when we may, and otherwise
# by unpacking them into a folder of the user's own.

unpacked=${XDG_CACHE_HOME:-$HOME/.cache}/millrace/debian

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# require PROGRAM PACKAGE: puts PROGRAM on the PATH, or fails.
require() {
  local program=$1 package=$2
  find_program "$program" && return
  type -P apt-get > /dev/null || fail "$program is missing. Install it (Debian calls it $package) and try again."
  echo "Installing $package, because $program is missing" >&2
  if may_administer; then install_package "$package" >&2; else unpack_package "$package" >&2; fi
  find_program "$program" || fail "$program is still missing after installing $package."
}

require_build_tools() {
  require javac default-jdk-headless
  require mvn maven
}

# Debian keeps some programs off the PATH. The newest version wins.
find_program() {
  type -P "$1" > /dev/null && return
  local prefix folder
  for prefix in "" "$unpacked"; do
    while read -r folder; do
      [[ -x $folder/$1 ]] || continue
      PATH=$folder:$PATH
      [[ -z $prefix ]] || use_unpacked_libraries
      return 0
    done < <(printf '%s\n' "$prefix"/usr/{lib/postgresql/*/bin,lib/jvm/*/bin,share/maven/bin,bin,sbin} | sort -rV)
  done
  return 1
}

use_unpacked_libraries() {
  local folder
  for folder in "$unpacked"/{usr/,}lib/*-linux-*; do
    [[ -d $folder && :${LD_LIBRARY_PATH-}: != *:"$folder":* ]] || continue
    export LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  done
}

may_administer() {
  ((EUID == 0)) && return
  type -P sudo > /dev/null && { sudo -n true 2> /dev/null || { [[ -t 0 ]] && sudo -v; }; }
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_package() {
  # Without this setting, Debian's PostgreSQL package creates and starts a cluster on port 5432.
  local setting=/etc/postgresql-common/createcluster.d/millrace.conf status=0
  local apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  "${apt[@]}" update || echo "Trying the package lists that are already here"
  as_root mkdir -p "${setting%/*}"
  echo 'create_main_cluster = false' | as_root tee "$setting" > /dev/null
  "${apt[@]}" install --no-install-recommends "$1" < /dev/null || status=$?
  as_root rm "$setting"
  as_root rmdir -p "${setting%/*}" 2> /dev/null || true
  ((status == 0)) || fail "apt-get could not install $1."
}

# Unpacks a package and those of its dependencies that the system lacks.
unpack_package() {
  local state=$unpacked/apt archive packages
  local apt=(apt-get -qq -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state")
  rm -rf "$state/downloads"
  mkdir -p "$state/lists/partial" "$state/downloads"
  "${apt[@]}" update || fail "apt-get could not read Debian's package lists."
  mapfile -t packages < <("${apt[@]}" --simulate --no-install-recommends install "$1" | awk '$1 == "Inst" { print $2 }')
  (cd "$state/downloads" && "${apt[@]}" download "$1" "${packages[@]}") || fail "apt-get could not download $1."
  for archive in "$state"/downloads/*.deb; do dpkg -x "$archive" "$unpacked"; done
  rm -r "$state/downloads"
  create_java_trust_store
  repair_links
}

# A package's links assume that everything is under /. Points each at whichever tree has its target.
repair_links() {
  local link target
  while IFS= read -r -d '' link; do
    target=$(cd "${link%/*}" && realpath --canonicalize-missing --no-symlinks "$(readlink "$link")")
    target=${target#"$unpacked"}
    if [[ -e $unpacked$target || -L $unpacked$target ]]; then target=$unpacked$target; fi
    ln -sfn "$target" "$link"
  done < <(find "$unpacked" -type l -print0)
}

# Installing a JDK would make this file. Maven cannot download anything without it.
create_java_trust_store() {
  local store=/etc/ssl/certs/java/cacerts keytools=("$unpacked"/usr/lib/jvm/*/bin/keytool) certificate
  [[ -x ${keytools[-1]} && ! -e $store && ! -e $unpacked$store ]] || return 0
  repair_links
  use_unpacked_libraries
  mkdir -p "$unpacked${store%/*}"
  for certificate in /etc/ssl/certs/*.pem; do
    "${keytools[-1]}" -importcert -noprompt -storetype JKS -storepass changeit \
      -keystore "$unpacked$store" -alias "${certificate##*/}" -file "$certificate" &> /dev/null || true
  done
}
