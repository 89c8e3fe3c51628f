#!/bin/bash
# Audits a collection as a Slurm job array, with a merge that depends on it.
#
#   recipes/slurm.sh SHARDS FOLDER [OPTION...] PATH...
#
# The options go to `sudokud check`. Reports end up in FOLDER, which every node
# must see, as it must the input. Run it again to redo only the shards that did
# not finish. sbatch takes its own options from SBATCH_* variables.
set -euo pipefail
shards=$1 folder=$2
shift 2
mkdir -p "$folder"

results=() missing=()
for k in $(seq "$shards"); do
  results+=("$folder/shard-$k.csv")
  [ -e "$folder/shard-$k.csv.manifest.json" ] || missing+=("$k")
done

after=()
if [ ${#missing[@]} -gt 0 ]; then
  # Exit status 1 means a bad puzzle, not a failed shard.
  array=$(IFS=,; sbatch --parsable --job-name sudokud-shard --array "${missing[*]}" --output "$folder/shard-%a.log" /dev/stdin "$shards" "$folder" "$@" <<'SCRIPT'
#!/bin/bash
sudokud check --workers "${SLURM_CPUS_PER_TASK:-1}" --shard "$SLURM_ARRAY_TASK_ID/$1" --results "$2/shard-$SLURM_ARRAY_TASK_ID.csv" "${@:3}" || [ $? = 1 ]
SCRIPT
  )
  # The merge runs however the shards ended, so that its log names any that were killed.
  after=(--dependency "afterany:${array%%;*}")
fi

sbatch --job-name sudokud-merge "${after[@]}" --output "$folder/report.txt" /dev/stdin \
  --duplicates "${DUPLICATES:-equivalent}" --results "$folder/results.csv" --html "$folder/report.html" "${results[@]}" <<'SCRIPT'
#!/bin/bash
exec sudokud merge "$@"
SCRIPT
