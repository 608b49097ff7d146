"""The notices that must travel with a bundle, worked out from the files that went into it."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import ziafont

HERE = Path(__file__).resolve().parent
Notice = tuple[str, str]
"""A heading and its text."""


def notices(sources: list[str]) -> str:
    files = {Path(source).resolve() for source in sources if source}
    parts = [*_of_python(), *_of_packages(files), *_of_fonts(files), *_of_conda(files), *_of_debian(files)]
    parts += [(path.stem, _text(path)) for path in sorted((HERE / "licenses").iterdir())]
    return _text(HERE / "notices.txt") + "".join(f"\n\n==== {heading} ====\n\n{text}" for heading, text in parts)


def _of_python() -> Iterator[Notice]:
    folders = sysconfig.get_path("stdlib"), sys.base_prefix
    path = next(path for folder in folders for path in Path(folder).glob("LICENSE*.txt"))
    yield f"Python {sys.version.split()[0]}", _text(path)


def _of_packages(files: set[Path]) -> Iterator[Notice]:
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        own = [Path(file.locate()).resolve() for file in package.files or ()]
        if files.isdisjoint(own):
            continue
        stated = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
        texts = [_text(path) for path in own if path.is_file() and _is_a_license(path)]
        if not (stated or texts):
            sys.exit(f"{package.name} states no license.")
        yield f"{package.name} {package.version}", "\n\n".join(dict.fromkeys(filter(None, [stated, *texts])))


def _is_a_license(path: Path) -> bool:
    is_filed_as_one = ".dist-info/licenses/" in path.as_posix()
    return is_filed_as_one or bool(re.fullmatch(r"(LICEN[CS]E|COPYING|NOTICE)[^.]*(\.(txt|md|rst))?", path.name))


def _of_fonts(files: set[Path]) -> Iterator[Notice]:
    for path in sorted(path for path in files if path.suffix == ".ttf"):
        names = ziafont.Font(path).info.names
        yield path.name, f"{names.copyright}\n\n{names.license}"


def _of_conda(files: set[Path]) -> Iterator[Notice]:
    """The libraries that come with a Python from conda."""
    for path in sorted(Path(sys.base_prefix, "conda-meta").glob("*.json")):
        package = json.loads(_text(path))
        if not files.isdisjoint(Path(sys.base_prefix, name).resolve() for name in package["files"]):
            yield f"{package['name']} {package['version']}", package.get("license", "")


def _of_debian(files: set[Path]) -> Iterator[Notice]:
    """The system's libraries, which are copied so that a student need not install them."""
    libraries = [path for path in files if path.is_relative_to("/usr/lib") and ".so" in path.name]
    if not libraries:
        return
    if not shutil.which("dpkg-query"):
        sys.exit("Build on Debian or Ubuntu, where the licenses of the system's libraries can be looked up.")
    patterns = [f"*/{path.parent.name}/{path.name}" for path in libraries]  # dpkg knows some by /lib
    owners = subprocess.check_output(["dpkg-query", "--search", *patterns], text=True)
    texts = []
    for name in sorted({line.partition(":")[0] for line in owners.splitlines() if not line.startswith("diversion")}):
        source = subprocess.check_output(["dpkg-query", "-W", "-f", "${source:Package} ${source:Version}\n", name])
        texts.append(_text(Path("/usr/share/doc", name, "copyright")))
        yield f"{name}, from the source package {source.decode().splitlines()[0]}", texts[-1]
    for name in sorted(set(re.findall(r"/usr/share/common-licenses/([\w.+-]*\w)", "".join(texts)))):
        if (path := Path("/usr/share/common-licenses", name)).is_file():
            yield str(path), _text(path)


def _text(path: Path) -> str:
    return path.read_text("utf-8", errors="replace").strip()
