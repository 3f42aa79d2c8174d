#!/bin/bash
# One shard of a count, as a task of a Slurm job array:
#
#     sbatch --array=0-63 count.sbatch tilings 3x4x5 --pieces pentominoes --once
#     wantam merge shard-*.json
#
# To run only some shards again, say how many there are: SHARDS=64 sbatch --array=7,19 …
#
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@120

shard=$SLURM_ARRAY_TASK_ID
wantam count "$@" --shard "$shard/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
    --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --checkpoint "shard-$shard.checkpoint" >"shard-$shard.json" &
counter=$!

# Two minutes before the time limit: save, and go back into the queue. (The last task's own job
# number is the array's, and would requeue every task.)
trap 'kill -TERM $counter; wait $counter || scontrol requeue "${SLURM_ARRAY_JOB_ID}_$shard"' USR1
# Preempted or requeued: Slurm signals wantam too, so only give it time to save.
trap 'wait $counter' TERM
wait $counter
