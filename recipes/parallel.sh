#!/bin/bash
# Audits a collection in shards with GNU parallel, then merges them.
#
#   recipes/parallel.sh SHARDS FOLDER [OPTION...] PATH...
#
# The options go to `sudokud check`. Reports end up in FOLDER. Run it again to
# redo only the shards that did not finish. PARALLEL="--sshloginfile hosts --workdir ."
# spreads the shards over machines that share the folder.
set -euo pipefail
shards=$1 folder=$2
shift 2
mkdir -p "$folder"

results=()
for k in $(seq "$shards"); do results+=("$folder/shard-$k.csv"); done
# A shard exits with 1 if it finds a bad puzzle, so its manifest tells whether it finished.
for k in $(seq "$shards"); do
  [ -e "$folder/shard-$k.csv.manifest.json" ] || echo "$k"
done | parallel --quote sudokud check --workers 1 --shard "{}/$shards" --results "$folder/shard-{}.csv" "$@" >/dev/null || true

sudokud merge --duplicates "${DUPLICATES:-equivalent}" --results "$folder/results.csv" --html "$folder/report.html" "${results[@]}"
