#!/bin/bash
# Audits a collection as Slurm job arrays, with a merge that depends on them.
#
#   CPUS=8 recipes/slurm.sh SHARDS FOLDER [OPTION...] PATH...
#
# The options go to `sudokud check`. Reports end up in FOLDER, which every node
# must see, as it must the input. Run it again to redo only the shards that did
# not finish. CPUS is the number of cores for each shard, and is 1 if unset.
# sbatch takes some other options from variables, such as SBATCH_PARTITION,
# SBATCH_ACCOUNT, SBATCH_TIMELIMIT and SBATCH_MEM_PER_NODE.
set -euo pipefail
shards=$1 folder=$2
shift 2
mkdir -p "$folder"

results=() missing=()
for k in $(seq "$shards"); do
  results+=("$folder/shard-$k.csv")
  [ -e "$folder/shard-$k.csv.manifest.json" ] || missing+=("$k")
done

# Every index of an array must be under MaxArraySize. So each array counts from 0, and is told its shards.
limit=$(scontrol show config 2>/dev/null | awk '$1 == "MaxArraySize" { print $3 }') || true
limit=${limit:-1001}
if [ "$limit" -lt 1 ]; then
  echo "This cluster has job arrays turned off (MaxArraySize is 0)." >&2
  exit 2
fi

arrays=""
for ((first = 0; first < ${#missing[@]}; first += limit)); do
  part=("${missing[@]:first:limit}")
  # Exit status 1 means a bad puzzle, not a failed shard.
  array=$(sbatch --parsable --job-name sudokud-shard --cpus-per-task "${CPUS:-1}" --array "0-$((${#part[@]} - 1))" \
    --output "$folder/shard-%A-%a.log" /dev/stdin "${part[*]}" "$shards" "$folder" "$@" <<'SCRIPT'
#!/bin/bash
read -ra part <<<"$1"
k=${part[SLURM_ARRAY_TASK_ID]}
sudokud check --workers "${SLURM_CPUS_PER_TASK:-1}" --shard "$k/$2" --results "$3/shard-$k.csv" "${@:4}" || [ $? = 1 ]
SCRIPT
  )
  arrays+=":${array%%;*}"
done

# The merge runs however the shards ended, so that its log names any that were killed.
sbatch --job-name sudokud-merge ${arrays:+--dependency "afterany$arrays"} --output "$folder/report.txt" /dev/stdin \
  --duplicates "${DUPLICATES:-equivalent}" --results "$folder/results.csv" --html "$folder/report.html" "${results[@]}" <<'SCRIPT'
#!/bin/bash
exec sudokud merge "$@"
SCRIPT
