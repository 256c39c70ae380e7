# Helpers for the scripts in this folder, which run in the root of the repository.

# On other systems, install the like of them first.
debian_packages() {
  command -v apt-get >/dev/null || return 0
  [[ "$(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" == installed ]] && return
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Prints lists of pyproject.toml, such as build-system.requires, an item a line.
requirements() {
  python3 - "$@" <<'PYTHON'
import functools, sys, tomllib
with open("pyproject.toml", "rb") as file:
    project = tomllib.load(file)
for key in sys.argv[1:]:
    print(*functools.reduce(dict.get, key.split("."), project), sep="\n")
PYTHON
}

# Unlike pip's own isolated environment it stays in one place, so a second build is incremental.
build_environment() {
  [[ -d "$1" ]] || python3 -m venv "$1"
  requirements build-system.requires | "$1/bin/pip" install --quiet -r /dev/stdin cmake ninja
}
