#!/usr/bin/env bash
# Installs, moves the result, and uses it from an empty home: package_test.sh CMAKE BUILD_FOLDER TOOLKIT
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed at line $LINENO"' ERR

"$1" --install "$2" --prefix "$scratch/first" >/dev/null
top="$scratch/my 工具"
mv "$scratch/first" "$top"
mkdir "$scratch/home"
cd "$scratch/home"
as_user() { env -i HOME="$PWD" PATH="$top/bin:/usr/bin:/bin" "$@"; }

# Every library is the package's or the system's, and only the window needs OpenGL.
as_user ldd "$top"/bin/* | { grep '=>' | grep -v -e "=> $top/" -e '=> /lib' -e '=> /usr/lib' || true; } | diff /dev/null -
as_user ldd "$top/bin/warploom" | { grep -e GL -e X11 || true; } | diff /dev/null -
test -f "$top/share/applications/warploom.desktop" -a -f "$top/share/icons/hicolor/scalable/apps/warploom.svg"

lesson=$top/share/warploom/scenarios/01_host_and_device/host_and_device.toml
as_user WARPLOOM_CUDA=/nowhere warploom run "${lesson%.toml}.wlt" --json >report.json
grep -q '"origin": "recorded"' report.json
# Each recording holds all the code that its lesson needs.
as_user WARPLOOM_CUDA=/nowhere warploom prove "$top"/share/warploom/scenarios >/dev/null
if [[ -n ${DISPLAY:-} ]]; then
  as_user DISPLAY="$DISPLAY" XAUTHORITY="${XAUTHORITY:-}" WARPLOOM_CUDA=/nowhere warploom shot "$lesson" -o lesson.png
  test -s lesson.png
  as_user DISPLAY="$DISPLAY" XAUTHORITY="${XAUTHORITY:-}" WARPLOOM_CUDA=/nowhere \
    warploom shot "$top"/share/warploom/scenarios/23_clusters/clusters.toml --step 3 -o unsafe.png || test $? = 1
  test -s unsafe.png
fi

cp -r "$top/share/warploom/scenarios/exercises/1_guard" .
as_user WARPLOOM_CUDA="$3" warploom check 1_guard/task.toml 1_guard/answer.cu
test -d .cache/warploom
as_user WARPLOOM_CUDA="$3" XDG_CACHE_HOME="$PWD/elsewhere" warploom run 1_guard/task.toml >/dev/null
test -d elsewhere/warploom
