"""Running compilers. `compiler.Compiler` is the way in; `process.run_process` starts anything else."""
