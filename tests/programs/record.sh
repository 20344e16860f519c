#!/bin/bash
# On a machine with an H100 and nvcc: writes what each correct program prints into the given folder, by default h100/.
set -eu
cd "$(dirname "$0")"
out=${1:-h100}
built=$(mktemp -d)
trap 'rm -r "$built"' EXIT
mkdir -p "$out"

programs="cublas cublas_lt curand device driver errors graphs host_memory launches memory nested streams textures"
for name in $programs; do nvcc -arch=sm_90 "$name.cu" -o "$built/$name" $(sed -n 's|^// Flags: ||p' "$name.cu") & done
nvcc -arch=sm_90 -rdc=true separate/*.cu -o "$built/separate" &
nvcc -arch=sm_90 several/main.cpp several/series.cu -I several/include -D POWER=3 -o "$built/several"
wait

for name in $programs; do
  cases=$(sed -n 's|^// cases: ||p' "$name.cu")
  [ -n "$cases" ] || "$built/$name" > "$out/$name.txt"
  for case in $cases; do "$built/$name" "$case" > "$out/$name.$case.txt"; done
done
for source in hopper/*.cu; do
  name=$(basename "$source" .cu)
  nvcc -std=c++17 -arch=sm_90a "$source" -o "$built/$name" -lcuda
  "$built/$name" > "hopper/$name.txt"
done
"$built/separate" > "$out/separate.txt"
echo 10 | "$built/several" "two words" > "$out/several.txt" || [ $? = 7 ]
