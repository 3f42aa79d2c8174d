#!/bin/bash
# One count across the nodes of a Slurm job, by a wantam that was built with `--features mpi`:
#
#     sbatch --nodes=16 --ntasks-per-node=1 --cpus-per-task=64 --mem=0 --time=12:00:00 \
#         ranks.sbatch tilings 18x18 --pieces tetrominoes
#
# Submit it from a folder that all nodes share. The same line resumes there, on any number of nodes.
#
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@600

srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" \
    wantam count "$@" --mpi --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --checkpoint count.checkpoint >count.txt &
ranks=$!

# Ten minutes before the time limit: have the ranks save, and go back into the queue. The signal goes to
# them and not to srun, which would kill them at once.
trap 'scancel --signal=TERM "$SLURM_JOB_ID.0"; wait $ranks || scontrol requeue "$SLURM_JOB_ID"' USR1
wait $ranks
