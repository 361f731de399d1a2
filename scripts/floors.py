"""Run tests with the oldest version of each library that pyproject.toml allows.

    .venv/bin/python scripts/floors.py          # a few tests, which together use every library
    .venv/bin/python scripts/floors.py tests    # arguments go to pytest: do this to lower a floor

The libraries go into a temporary folder, and the environment stays as it is.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

ROOT = Path(__file__).parents[1]
# These are large, or another version compiles everything again. So their floor is the minor
# version that all tests run with.
AS_TESTED = {"llvmlite", "mlflow", "numba", "numpy", "ray", "torch"}
QUICK_TESTS = [
    "tests/cli/test_commands.py::test_a_sweep_makes_a_run_for_each_value",
    "tests/cli/test_commands.py::test_the_effect_can_be_recomputed_from_the_games_file",
    "tests/configs/test_shipped_names.py",
    "tests/engines/catanatron/test_workers.py::test_an_error_loses_only_its_own_seed",
    "tests/executors/test_cpu_clock.py",
    "tests/leaves/model",
    "tests/leaves/test_file.py",
    "tests/report/test_text.py",
    "tests/rl/test_environments.py::test_the_checks_of_gymnasium_and_pettingzoo_pass",
    "tests/stages/browse/test_report.py::test_a_pipelines_page_has_its_training_and_every_run",
    "tests/statistics/test_ratings.py",
    "tests/store/test_patient_client.py",
]


def floors() -> dict[str, Version]:
    """Of all that users install."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    lines = project["dependencies"] + [
        line for extra in extras if extra != "dev" for line in extras[extra]
    ]
    return {
        requirement.name: Version(bound.version)
        for requirement in map(Requirement, lines)
        for bound in requirement.specifier
        if bound.operator == ">="
    }


def pins() -> list[str]:
    """For the libraries whose floor is not installed already."""
    found = [f"numpy=={metadata.version('numpy')}"]  # which the others would bring along
    for name, floor in floors().items():
        tested = Version(metadata.version(name))
        if name not in AS_TESTED:
            found += [f"{name}=={floor}"] if floor != tested else []
        elif floor.release[:2] != tested.release[:2]:
            sys.exit(f"pyproject.toml allows {name} {floor}, but only {tested} is tested.")
    return found


def main(tests: list[str]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        options = ["--no-compile", "--no-warn-conflicts", "--root-user-action=ignore"]
        subprocess.run([*pip, *options, "--target", folder, *pins()], check=True)
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join([folder, str(ROOT / "src")])}
        pytest = [sys.executable, "-m", "pytest", "--quiet", "--disable-warnings", *tests]
        return subprocess.run(pytest, cwd=ROOT, env=environment).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or QUICK_TESTS))
