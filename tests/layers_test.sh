#!/usr/bin/env bash
# Runs the build's check of includes on a scratch folder: layers_test.sh CMAKE
set -euo pipefail
cmake=$1
check=$(cd "$(dirname "$0")/.." && pwd)/.dev/layers.cmake
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# try FILE HEADER OBJECTION, where no OBJECTION means that it is allowed.
try() {
  local folder=${1%/*} said status=0
  rm -rf sim gpu app
  mkdir -p "$folder"
  printf '#include <vector>\n  # include %s\n' "$2" >"$1"
  said=$("$cmake" "-DFOLDER=$folder" -DBELOW=sim/core,sim/os -DUSES=fmt::fmt,xxhash -P "$check" 2>&1 | tr -s ' \n' ' ') || status=$?
  if [[ -z ${3:-} ]]; then ((status == 0)); else ((status != 0)) && [[ $said == *"$1 may not include"*"$3"* ]]; fi ||
    { echo "$2 in $1: status $status: $said"; exit 1; }
}

try sim/exec/a.cpp '"sim/core/lanes.h"'
try sim/exec/a.cpp '"sim/exec/a.h"'
try sim/exec/a.cpp '"sim/timing/model.h"' 'sim/timing is not below sim/exec'
try sim/exec/a.h '"../timing/model.h"' 'from the top folder'
try app/desktop/a.cpp '"app/cli/commands.h"' 'app/cli is not below app/desktop'

try sim/os/a_posix.cpp '<unistd.h>'
for header in unistd.h sys/mman.h netdb.h windows.h elf.h; do
  try gpu/compile/a.cpp "<$header>" 'only sim/os knows'
done
try sim/os/a.h '<unistd.h>' 'only in its .cpp files'

try sim/exec/a.cpp '<xxhash.h>'
for header in imgui.h GL/glcorearb.h GLFW/glfw3.h cuda.h cuda_runtime_api.h nvrtc.h nlohmann/json.hpp; do
  try sim/exec/a.cpp "<$header>" 'is not among what sim/exec uses'
done

try app/cli/a.cpp '"sim/os/surroundings.h"'
for folder in sim/launch gpu/worker app/scenario app/run; do
  try $folder/a.cpp '"sim/os/surroundings.h"' 'looks nothing up'
done
