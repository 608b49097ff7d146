"""Diffusion with its defaults, from Python's start to the report."""

from benchmarks.common import from_the_command_line, report

if __name__ == "__main__":
    runs, longest = from_the_command_line("spirals", "--model", "diffusion")
    near = [each["metrics"]["train"]["near_data"] for each in runs]
    noise = max(
        each["metrics"]["train"]["near_data"]
        for each in from_the_command_line("spirals", "--model", "diffusion", "--epochs", "0")[0]
    )
    measured = (
        f"{min(near):.0%} to {max(near):.0%} near the data (noise: up to {noise:.0%}), in at most {longest:.1f} s"
    )
    report("`diffusion` on `spirals`, with defaults", measured, "90%, 15 s", min(near) >= 0.9 and longest <= 15)
