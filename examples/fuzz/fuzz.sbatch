#!/usr/bin/env bash
#SBATCH --job-name=deoptcheck-fuzz
#SBATCH --cpus-per-task=1
#SBATCH --requeue
#SBATCH --open-mode=append
# One shard of a campaign for each task of a job array:
#   sbatch --array=0-63 fuzz.sbatch OUT --vm HOME --seed 7 --time 3600
# OUT is on a shared file system. A task that is requeued goes on where it stopped.
set -euo pipefail
out=$1
shift
shard=$SLURM_ARRAY_TASK_ID
# To run some tasks again, set SHARDS to the size of the first array.
exec deoptcheck fuzz "$@" --shard "$shard/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
  --out "$out/$shard" --json "$out/$shard.json"
